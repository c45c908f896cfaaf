"""`bzzz tournament`: who plays whom, the results that are kept, and the ratings made from them."""
