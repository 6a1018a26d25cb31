#!/bin/sh
# Starts the RabbitMQ at $1. Its Erlang may lie beside it.
set -eu
PATH=$(dirname "$1"):$PATH
program=$1
# Debian's command would change to the service's user and settings. The server itself is here.
[ "$program" != /usr/sbin/rabbitmq-server ] || program=/usr/lib/rabbitmq/bin/rabbitmq-server
# Erlang would start its port mapper as a daemon, which outlives the broker.
epmd &
exec "$program"
