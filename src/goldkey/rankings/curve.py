from goldkey.stats.curve import Curve as Curve
