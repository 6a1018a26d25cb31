# Debian's RabbitMQ with its MQTT plugin. It speaks MQTT 3.1.1 only:
#   brokercast record --broker src/examples/rabbitmq.yaml --protocol 3.1.1 --cpu 10 --clients 5 --out rabbit
name: rabbitmq
command: [/usr/lib/rabbitmq/bin/rabbitmq-server]
config: rabbitmq.conf
env:
  HOME: '{scratch}'
  RABBITMQ_CONFIG_FILE: '{config}'
  RABBITMQ_CONF_ENV_FILE: /dev/null
  RABBITMQ_ENABLED_PLUGINS: rabbitmq_mqtt
  RABBITMQ_ENABLED_PLUGINS_FILE: '{scratch}/enabled_plugins'
  RABBITMQ_MNESIA_BASE: '{scratch}/data'
  RABBITMQ_LOG_BASE: '{scratch}'
  RABBITMQ_LOGS: '-'
  RABBITMQ_NODENAME: 'rabbit{port}@localhost'
  RABBITMQ_DIST_PORT: '{port2}'
  # Erlang makes a random cookie in HOME. Its schedulers must not spend the quota on busy-waiting.
  RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none'
  ERL_EPMD_ADDRESS: 127.0.0.1
  ERL_EPMD_PORT: '{port3}'
