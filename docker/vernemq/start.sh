#!/bin/sh
# Starts the private copy of a VerneMQ release whose command is $1.
set -eu
cd "$(dirname "$1")/.."
cp ../vernemq.conf.local etc/vernemq.conf
cp ../vm.args etc/vm.args
# Erlang would start its port mapper as a daemon, which outlives the broker.
"$(echo erts-*)/bin/epmd" &
exec "$1" console -noshell -noinput
