"""The friendly, immutable face of the rules, and the formats that users keep."""
