<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.brokercast</groupId>
    <artifactId>brokercast-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>brokercast-check</artifactId>
  <description>Checks a broker's behaviour against the MQTT standard, in generated scenarios.</description>

  <dependencies>
    <dependency>
      <groupId>org.brokercast</groupId>
      <artifactId>brokercast-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- A broker with a known fault, for tests. As a dependency it would bring a crash reporter and other repositories. -->
          <execution>
            <id>moquette</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>io.moquette</groupId>
                  <artifactId>moquette-broker</artifactId>
                  <version>0.17</version>
                </artifactItem>
                <artifactItem>
                  <groupId>com.h2database</groupId>
                  <artifactId>h2-mvstore</artifactId>
                  <version>2.1.212</version>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/moquette</outputDirectory>
              <skip>${maven.test.skip}</skip>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The launcher compiles no tests, so these jars do not exist in its build. -->
    <profile>
      <id>test-support</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.brokercast</groupId>
          <artifactId>brokercast-engine</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
