# The campaign of several brokers or caps that are named on the command line.
rank: {}
