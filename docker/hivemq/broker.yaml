# The embedded HiveMQ gets these two files too.
place: 6
image: hivemq/hivemq-ce:2026.5
user: 10000
version: 'HiveMQ version:? (\d\S*)'
# A JVM's cost falls in steps that look flat, and under a cap each late compilation is seconds of stalls.
warmup: 100s
config: /opt/hivemq/conf/config.xml
files:
  /opt/hivemq/conf/config.xml: config.xml
  /opt/hivemq/conf/logback.xml: logback.xml
env:
  HIVEMQ_JMX_ENABLED: 'false'
  HIVEMQ_ALLOW_ALL_CLIENTS: 'true'
fair:
  - <persistence><mode>in-memory</mode></persistence>
  - <mqtt>
  - <queued-messages><max-queue-size>1000</max-queue-size></queued-messages>
  - <receive-maximum><server-receive-maximum>50</server-receive-maximum></receive-maximum>
  - <topic-alias><enabled>false</enabled></topic-alias>
  - </mqtt>
tls:
  - <tls-tcp-listener><port>{tlsport}</port><bind-address>{bind}</bind-address><tls><keystore>
  - <path>{keystore}</path><password>{cookie}</password><private-key-password>{cookie}</private-key-password>
  - </keystore></tls></tls-tcp-listener>
durable:
  without: [<persistence><mode>in-memory</mode></persistence>]
topicAliases:
  without: [<topic-alias><enabled>false</enabled></topic-alias>]
