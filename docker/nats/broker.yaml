place: 3
version: 'Version: +(\d\S*)'
config: nats.conf
files:
  nats.conf: nats.conf
fair:
  - 'max_ack_pending: 50'
fairEnv:
  # Go counts its cores at boot, before the cap.
  GOMAXPROCS: '{cores}'
program:
  name: nats-server
  install: apt install nats-server, or brew install nats-server
  arguments: [-c, '{scratch}/nats.conf']
  protocol: 3.1.1
