place: 2
version: 'RabbitMQ (\d\S*)'
warmup: 10s
config: rabbitmq.conf
files:
  rabbitmq.conf: rabbitmq.conf
env:
  # Erlang makes a random cookie here.
  HOME: '{scratch}'
  ERL_EPMD_ADDRESS: 127.0.0.1
  ERL_EPMD_PORT: '{port3}'
  ERL_FLAGS: '-kernel inet_dist_use_interface {127,0,0,1}'
  RABBITMQ_NODENAME: rabbit@localhost
  RABBITMQ_DIST_PORT: '{port2}'
  RABBITMQ_CONF_ENV_FILE: /dev/null
  RABBITMQ_CONFIG_FILE: '{scratch}/rabbitmq.conf'
  RABBITMQ_CONFIG_FILES: '{scratch}/conf.d'
  RABBITMQ_ADVANCED_CONFIG_FILE: '{scratch}/advanced.config'
  RABBITMQ_ENABLED_PLUGINS: rabbitmq_mqtt
  RABBITMQ_ENABLED_PLUGINS_FILE: '{scratch}/plugins'
  RABBITMQ_MNESIA_BASE: '{scratch}/data'
  RABBITMQ_LOG_BASE: '{scratch}'
  RABBITMQ_LOGS: '-'
fair:
  - mqtt.mailbox_soft_limit = 1000
  - mqtt.prefetch = 50
  - mqtt.topic_alias_maximum = 0
  # It would write a long report for each client that leaves right after its CONNACK.
  - log.console.level = critical
fairEnv:
  # Erlang counts its cores at boot, before the cap. Its schedulers must not be tied to one, or spin while they wait.
  ERL_ZFLAGS: '+S {cores}:{cores} +SDcpu {cores}:{cores} +stbt u +sbwt none +sbwtdcpu none +sbwtdio none'
tls:
  - mqtt.listeners.ssl.default = {bind}:{tlsport}
  - ssl_options.certfile = {cert}
  - ssl_options.keyfile = {key}
  - ssl_options.verify = verify_none
topicAliases:
  without: [mqtt.topic_alias_maximum = 0]
program:
  name: rabbitmq-server
  install: micromamba install -c conda-forge rabbitmq-server, or brew install rabbitmq
  script: start.sh
