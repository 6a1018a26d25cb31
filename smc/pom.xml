<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.brokercast</groupId>
    <artifactId>brokercast-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>brokercast-smc</artifactId>
  <description>Simulation, estimation, sequential tests, and all that is fitted by simulation.</description>

  <dependencies>
    <dependency>
      <groupId>org.brokercast</groupId>
      <artifactId>brokercast-model</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
