# Edge nodes of Sparkplug B, and one host application. The standard fixes the topics, the QoS and the clean session.
exactTopics: true
groups:
  - name: nodes
    count: 100
    connection: {session: clean, will: {topic: "spBv1.0/brokercast/NDEATH/{id}", sparkplug: death, qos: 1}}
    filters: ["spBv1.0/brokercast/NCMD/{id}"]
    streams:
      - {name: births, when: connect, qos: 0, topic: "spBv1.0/brokercast/NBIRTH/{id}", message: {sparkplug: birth, metrics: 10}}
      - {name: data, rate: 1/s, qos: 0, topic: "spBv1.0/brokercast/NDATA/{id}", message: {sparkplug: data, metrics: 10}}
  - {name: host, count: 1, fixed: true, listen: true, filters: ["spBv1.0/brokercast/#"]}
