# The installed Mosquitto gets this configuration too.
place: 1
image: eclipse-mosquitto:2.0.22
user: 1883
command: [mosquitto, -c, /mosquitto/config/mosquitto.conf]
version: 'mosquitto version (\S+)'
config: /mosquitto/config/mosquitto.conf
files:
  /mosquitto/config/mosquitto.conf: mosquitto.conf
fair:
  - set_tcp_nodelay true
  - persistence false
  - max_queued_messages 1000
  - max_inflight_messages 50
  - max_topic_alias 0
  - connection_messages false
tls:
  # Started by root, Mosquitto would become a user who may not read the key.
  - user {user}
  - listener {tlsport} {bind}
  - certfile {cert}
  - keyfile {key}
durable:
  without: [persistence false]
  with: [persistence true, 'persistence_location {scratch}/', 'user {user}']
topicAliases:
  without: [max_topic_alias 0]
program:
  name: mosquitto
  install: apt install mosquitto, or brew install mosquitto
  arguments: [-c, '{scratch}/mosquitto.conf']
  remedies:
    Unable to open config file: >-
      The file was there, so AppArmor has probably kept Mosquitto from it, as on Ubuntu 26.04.
      Leave that protection on, and use ‹broker docker:mosquitto›.
