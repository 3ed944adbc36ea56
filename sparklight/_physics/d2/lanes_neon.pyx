include "lanes.pxi"
