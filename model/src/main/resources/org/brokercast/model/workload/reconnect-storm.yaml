# Most clients drop and resume their sessions several times a second, while the others try to keep reporting.
groups:
  - name: flapping
    share: 4
    think: 0..200ms
    weights: {subscribe: 1, publish: 1, unsubscribe: 0, disconnect: 8}
    topic: "commands/{client}"
  - {name: steady, share: 1, stay: true, rate: 2/s, topic: "status/{client}", length: 2}
  - {name: monitor, count: 1, listen: true, filters: ["status/+"]}
