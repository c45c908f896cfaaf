"""`medium`: tries a few moves by playing out the round by rule of thumb."""
