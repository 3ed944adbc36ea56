include "../common/distance.pxd"
