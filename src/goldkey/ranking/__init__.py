"""The threshold sweep and every figure that derives from it."""
