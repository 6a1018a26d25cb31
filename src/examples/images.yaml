# The four container images under three small caps, briefly. VerneMQ's needs --accept-eula.
brokers: ['docker:mosquitto', 'docker:emqx', 'docker:vernemq', 'docker:hivemq']
cpu: [1, 5, 10]
repeats: 1
profile: {think: 0..100ms}
record: {plan: explore, duration: 90s}
train: {budget: 20s}
forecast: {test: 0s}
rank: {clients: 2, duration: 20s}
