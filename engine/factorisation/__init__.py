"""Boolean matrix factorisation: MEBF, MEBF+ and MEBF++."""
