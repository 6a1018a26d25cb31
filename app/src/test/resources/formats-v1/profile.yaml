rampUp: 10s
keepAlive: 30s
qos: 2
groups:
  - {name: devices, share: 3, stay: true, rate: 6/m, topic: "devices/{client}/readings", payload: 64..256, length: 2}
  - name: people
    share: 1.5
    think: 100ms..2s
    weights: {connect: 2, subscribe: 5, publish: 7, unsubscribe: 3, disconnect: 0.5}
    topic: "rooms/{n}"
    topics: 12
    payload: 32
    qos: 0
    length: 7
  - {name: listeners, count: 2, listen: true, filters: ["devices/+/readings"]}
