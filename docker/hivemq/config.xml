<?xml version="1.0"?>
<hivemq>
  <listeners>
    <tcp-listener>
      <port>{port}</port>
      <bind-address>{bind}</bind-address>
    </tcp-listener>{tls}
  </listeners>
  <anonymous-usage-statistics>
    <enabled>false</enabled>
  </anonymous-usage-statistics>
  {fair}
</hivemq>
