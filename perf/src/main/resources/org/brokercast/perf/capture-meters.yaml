# Many devices with numbers for ids, on the clock and at QoS 0.
groups:
  - name: meters
    count: 4000
    streams:
      - {name: readings, rate: 1/s, arrivals: clock, topic: "{client:06}/readings", payload: 20..60, qos: 0}
      - {name: state, rate: 1/2s, topic: "{client:06}/state", payload: 100, qos: 0, message: {retain: true}}
  - {name: backend, count: 1, fixed: true, listen: true, qos: 0, filters: ["#"]}
