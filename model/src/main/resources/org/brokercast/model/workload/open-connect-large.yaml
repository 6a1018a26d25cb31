# A case of the Open MQTT Benchmark Suite (github.com/emqx/mqttbs): clients connect, and stay.
connectRate: 5000/s
groups:
  - {name: clients, count: 1000000, idle: true}
