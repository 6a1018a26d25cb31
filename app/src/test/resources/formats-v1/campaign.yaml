brokers: [embedded, {name: again, broker: embedded}]
cpu: [none, 2.5]
repeats: 3
profile: profile.yaml
protocol: 5
client: paho
deadline: 7s
warmup: 1m
seed: 42
record: {clients: [10,20], duration: 2m}
train: {model: linear, budget: 20s}
forecast: {clients: [50, 100], within: [30ms, 0.5s], budget: 10s, test: 0s}
rank: {clients: 25, within: 40ms, probability: 0.8, duration: 20s}
requirements:
  - {clients: 30, within: 50ms, probability: 0.9}
  - {clients: 30, within: 200ms, probability: 0.95, group: devices, operation: publish, lost: 0}
verify: {alpha: 0.02, beta: 0.03, margin: 0.01, budget: 2h}
