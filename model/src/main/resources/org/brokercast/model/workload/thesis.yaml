# mqttCheck's usage profile, which the thesis forecasts. It is also the default.
think: 0..500ms
weights: {connect: 1, subscribe: 3, publish: 4, unsubscribe: 2, disconnect: 1}
topics: 100
payload: 12..64
qos: 1
length: 10
