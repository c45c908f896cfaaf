"""Holds what compiled bots run on: scratch structs, dispatch by address and LLVM intrinsics."""
