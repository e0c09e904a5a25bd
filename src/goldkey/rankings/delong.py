from goldkey.stats.intervals import auc_interval as auc_interval
