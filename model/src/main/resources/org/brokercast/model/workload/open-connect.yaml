# A case of the Open MQTT Benchmark Suite (github.com/emqx/mqttbs): clients connect, and stay.
connectRate: 100/s
groups:
  - {name: clients, count: 10000, idle: true}
