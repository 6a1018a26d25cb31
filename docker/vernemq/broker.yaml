place: 5
image: vernemq/vernemq:2.1.1
user: 10000
command: [start_vernemq]
version: '/releases/(\d[^/ ]*)/'
# The image runs only under its EULA. This line goes into the configuration once the user has accepted it.
eula: accept_eula = yes
warmup: 10s
config: /vernemq/etc/vernemq.conf.local
files:
  # This file replaces the image's whole configuration, its DOCKER_VERNEMQ_* variables included.
  /vernemq/etc/vernemq.conf.local: vernemq.conf
  # The cookie can be set nowhere else. The other flags are the image's own.
  /vernemq/etc/vm.args: vm.args
# The start script ends unless it can write this file.
rewritten: [/vernemq/etc/vm.args]
env:
  DOCKER_IP_ADDRESS: 127.0.0.1
  ERL_EPMD_ADDRESS: 127.0.0.1
  ERL_EPMD_PORT: '{port5}'
fair:
  - max_online_messages = 1000
  - max_offline_messages = 1000
  # The first is the window of MQTT 3.1.1, and the other two are those of MQTT 5.
  - max_inflight_messages = 50
  - receive_max_client = 50
  - receive_max_broker = 50
  - listener.max_connections = infinity
fairEnv:
  # Erlang counts its cores at boot, before the cap. Its schedulers must not be tied to one, or spin while they wait.
  ERL_ZFLAGS: '+S {cores}:{cores} +SDcpu {cores}:{cores} +stbt u +sbwt none +sbwtdcpu none +sbwtdio none'
program:
  name: vernemq
  install: unpack or build a release, and put its bin folder on the PATH
  script: start.sh
  release: {file: lib/env.sh, pattern: '^RUNNER_USER=("")?$'}
