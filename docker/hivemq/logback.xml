<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <!-- HiveMQ would write a line for every connect and disconnect. -->
  <logger name="event" level="OFF"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
