# 200 meters, each with its own login, and a back end that reads them all. docs/load.md explains it.
exactTopics: true
groups:
  - name: meters
    stay: true
    rate: 1/2s
    topic: "meters/{username}/reading"
    payload: 300
    identity: {clientId: "meter-{client+1:03}", username: "{id}", logins: meters.logins}
    message:
      template: '{"meter": "{id}", "seq": {seq}, "time": "{isoTime}", "kWh": {random:0.0..99.9}}'
  - name: backend
    count: 1
    fixed: true
    listen: true
    filters: ["meters/#"]
    identity: {username: backend, logins: meters.logins}
