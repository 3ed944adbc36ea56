include "paint.pxi"
