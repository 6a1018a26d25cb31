place: 4
image: emqx:5.8.8
user: 1000
command: [/opt/emqx/bin/emqx, foreground]
version: 'EMQ ?X .*?(\d\S*) is running'
# It listens before it has loaded its access rules, and refuses every topic while it loads them.
ready: is running now
warmup: 10s
config: /opt/emqx/etc/emqx.conf
env:
  EMQX_LISTENERS__TCP__DEFAULT__BIND: '{bind}:{port}'
  EMQX_LISTENERS__SSL__DEFAULT__ENABLE: 'false'
  EMQX_LISTENERS__WS__DEFAULT__ENABLE: 'false'
  EMQX_LISTENERS__WSS__DEFAULT__ENABLE: 'false'
  EMQX_DASHBOARD__LISTENERS__HTTP__BIND: '0'
  EMQX_RPC__LISTEN_ADDRESS: 127.0.0.1
  EMQX_RPC__PORT_DISCOVERY: manual
  EMQX_RPC__SERVER_PORT: '{port2}'
  # The distribution port is 4370 plus the number in the node's name.
  EMQX_NODE__NAME: 'emqx{port3-4370}@127.0.0.1'
  EMQX_NODE__COOKIE: '{cookie}'
  EMQX_TELEMETRY__ENABLE: 'false'
  ERL_FLAGS: '-kernel inet_dist_use_interface {127,0,0,1}'
fairEnv:
  EMQX_DURABLE_SESSIONS__ENABLE: 'false'
  EMQX_MQTT__MAX_MQUEUE_LEN: '1000'
  EMQX_MQTT__MAX_INFLIGHT: '50'
  EMQX_MQTT__MAX_TOPIC_ALIAS: '0'
  # By default it stores, and sends a subscriber, no more than 1,000 retained messages a second.
  EMQX_RETAINER__MAX_PUBLISH_RATE: infinity
  EMQX_RETAINER__DELIVERY_RATE: infinity
  EMQX_FORCE_SHUTDOWN__ENABLE: 'false'
  # Erlang counts its cores at boot, before the cap. Its schedulers must not be tied to one, or spin while they wait.
  ERL_ZFLAGS: '+S {cores}:{cores} +SDcpu {cores}:{cores} +stbt u +sbwt none +sbwtdcpu none +sbwtdio none'
durable:
  env:
    EMQX_DURABLE_SESSIONS__ENABLE: 'true'
    EMQX_RETAINER__BACKEND__STORAGE_TYPE: disc
topicAliases:
  without: [EMQX_MQTT__MAX_TOPIC_ALIAS]
program:
  name: emqx
  install: unpack a release's archive, and put its bin folder on the PATH
  script: start.sh
  release: {file: releases/emqx_vars, pattern: '^RUNNER_USER=""$'}
