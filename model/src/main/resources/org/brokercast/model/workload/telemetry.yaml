# A fleet of devices on long-lived connections. Each reports once a second to two listeners.
rampUp: 3s
groups:
  - name: devices
    stay: true
    keepAlive: 30s
    rate: 1/s
    topic: "devices/{client}/readings"
    payload: 64..256
    length: 2
  - {name: listeners, count: 2, listen: true, filters: ["devices/+/readings"]}
