<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="brokercast" tests="20" failures="1" errors="0">
  <testcase classname="mosquitto (2.0.11) uncapped" name="crash" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="answer" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="protocol" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="connection" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="takeover" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="session-present" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="delivery" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="offline-queue" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="redelivery" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="matching" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="unsubscribe" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="clean-session" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="qos" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="overlap-qos" time="1.0"><failure message="Rule overlap-qos: Where filters overlap, a copy comes at the highest QoS among them. (MQTT 3.1.1, section 3.3.5)">Rule overlap-qos: Where filters overlap, a copy comes at the highest QoS among them. (MQTT 3.1.1, section 3.3.5)
The broken statement is MQTT-3.3.5-1.

 1. A connects with CleanSession 1.
      A gets CONNACK with session present 0
 2. A subscribes to &quot;bc/{run}&quot; at QoS 1.
      A is granted QoS 1
 3. A subscribes to &quot;bc/{run}/#&quot; at QoS 0.
      A is granted QoS 0
 4. A publishes m1 on &quot;bc/{run}&quot; at QoS 1.
      A gets m1 at QoS 0

Expected: A gets m1 at QoS 1.
Came:     m1 at QoS 0 alone.</failure></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="duplicate" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="order" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="payload" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="retained" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="retain-flag" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
  <testcase classname="mosquitto (2.0.11) uncapped" name="will" time="1.0"><skipped message="skipped: came up too rarely">skipped: came up too rarely</skipped></testcase>
</testsuite>
