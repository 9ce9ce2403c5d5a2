"""Everything that a person sees."""

import os

# The matrices are small and the jobs bring their own threads. Those of BLAS would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
