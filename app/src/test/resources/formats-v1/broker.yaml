# These are all the keys. A broker that is started takes only some of them together.
name: mine
broker: mosquitto
url: mqtts://broker.example:8883
image: example/broker:1.10
command: [./my-broker, --listen, "127.0.0.1:{port}"]
env: {MASK: 022, VERBOSE: no}
port: 1884
config: my.conf
defaults: true
memory: 256m
network: mapped
pull: false
acceptEula: true
leastWarmup: 5s
username: bench
usernameEnv: MQTT_USER
passwordEnv: MQTT_PASSWORD
passwordFile: password.txt
loginsFile: logins.txt
caFile: ca.pem
certFile: client.pem
keyFile: client.key
topicPrefix: tests/
