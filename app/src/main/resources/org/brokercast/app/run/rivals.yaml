# The campaign of several brokers that are named on the command line.
profile:
  think: 0..100ms
rank: {}
