<?xml version="1.0" encoding="UTF-8"?>
<!-- Gives .ci/api the class path of japicmp. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.brokercast</groupId>
  <artifactId>brokercast-api-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
    </dependency>
    <!-- Users of bench.junit bring this themselves, so the distribution's libraries lack it. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.14.4</version>
    </dependency>
  </dependencies>
</project>
