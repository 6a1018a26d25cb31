#!/bin/sh
# Starts the private copy of an EMQX release whose command is $1.
set -eu
cd "$(dirname "$1")/.."
[ ! -f ../emqx.conf ] || cp ../emqx.conf etc/emqx.conf

# Version 4 has other names for its settings, and loads its dashboard and telemetry as plugins.
if grep -q '^REL_VSN="4\.' releases/emqx_vars; then
  if [ "${EMQX_DURABLE_SESSIONS__ENABLE:-}" = true ]; then
    echo 'EMQX 4 keeps no sessions over a restart, so leave out --durable.'
    exit 1
  fi
  echo '{emqx_retainer, true}.' >data/loaded_plugins
  echo '{emqx_mod_acl_internal, true}.' >data/loaded_modules
  {
    grep -Ev '^(listener\.(ssl|ws|wss|tcp\.internal)|listener\.tcp\.external *=|node\.(name|cookie)|rpc\.(port_discovery|tcp_server))' etc/emqx.conf
    echo "listener.tcp.external = $EMQX_LISTENERS__TCP__DEFAULT__BIND"
    echo "node.name = $EMQX_NODE__NAME"
    echo "node.cookie = $EMQX_NODE__COOKIE"
    echo 'rpc.port_discovery = manual'
    echo "rpc.tcp_server_ip = $EMQX_RPC__LISTEN_ADDRESS"
    echo "rpc.tcp_server_port = $EMQX_RPC__SERVER_PORT"
  } >etc/ours.conf
  mv etc/ours.conf etc/emqx.conf
  inflight=${EMQX_MQTT__MAX_INFLIGHT:-}
  for variable in $(env | grep -o '^EMQX_[A-Z_]*' | grep -v '_NODE__\|_TOPIC_ALIAS'); do
    unset "$variable"
  done
  [ -z "$inflight" ] || export EMQX_ZONE__EXTERNAL__MAX_INFLIGHT="$inflight"
fi
exec "$1" foreground
