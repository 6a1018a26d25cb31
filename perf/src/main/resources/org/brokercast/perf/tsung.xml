<?xml version="1.0"?>
<!DOCTYPE tsung SYSTEM "/usr/share/tsung/tsung-1.0.dtd">
<tsung loglevel="error" version="1.0">
  <clients><client host="localhost" use_controller_vm="true" maxusers="1000"/></clients>
  <servers><server host="127.0.0.1" port="{port}" type="tcp"/></servers>
  <load>
    <arrivalphase phase="1" duration="10" unit="second"><users maxnumber="{publishers}" arrivalrate="500" unit="second"/></arrivalphase>
  </load>
  <sessions>
    <session name="publish" probability="100" type="ts_mqtt">
      <request><mqtt type="connect" clean_start="true" keepalive="600"/></request>
      <for from="1" to="{messages}" var="i">
        <request><mqtt type="publish" topic="tsung-bench/00" qos="1" retained="false">{payload}</mqtt></request>
      </for>
      <request><mqtt type="disconnect"/></request>
    </session>
  </sessions>
</tsung>
