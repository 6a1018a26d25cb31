# Few fast devices of two kinds, with large messages and QoS 2.
groups:
  - name: robots
    count: 40
    streams:
      - {name: joints, rate: 50/s, topic: "plant/{id}/joints", payload: 200..400, qos: 1}
      - {name: parts, rate: 15/s, arrivals: random, topic: "plant/{id}/parts", payload: 64, qos: 2}
  - name: cameras
    count: 6
    streams:
      - {name: frames, rate: 20/s, topic: "plant/{id}/frames", payload: 10..40KB, qos: 0}
  - {name: backend, count: 1, fixed: true, listen: true, qos: 2, filters: ["plant/#"]}
