"""Each job as a plain function, for a script or a notebook. The Session calls the same ones."""
