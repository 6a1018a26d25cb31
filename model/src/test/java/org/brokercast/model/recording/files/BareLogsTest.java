package org.brokercast.model.recording.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.Setting;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BareLogsTest {
    private static final String HEADER =
            "Time;OperationIDForClient;GlobalOperationID;Client;#ActiveRequests;#TotalSubscriptions;Msg;From;To;Retain;TopicSize;CumulativeTopicSize;MsgSize;CumulativeMsgSize;#Subscribers;#PublishReceiver;Success;ExceptionMsg;PopulationSize;Duration\r\n";
    private static final String CONNECT =
            "03.04.2018 10:00:00.120;0;0;0;1;0;Connect;Disconnected;Connected;False;0;0;0;0;0;0;True;;2;40000\r\n";
    private static final String PUBLISH =
            "03.04.2018 10:00:00.125;0;1;1;4;7;Publish;Connected;Connected;False;12;84;30;30;3;2;True;;2;5000\r\n";
    private static final double RATE = 2e6;

    @TempDir
    Path folder;

    @Test
    void ticksBecomeMillisecondsAndTheCountAtTheEndStandsInWithAWarning() throws IOException {
        Recording logs = open(HEADER + CONNECT, HEADER + PUBLISH, RATE);

        assertThat(Description.of(logs).operations().get("connect").meanMs()).isEqualTo(20);
        assertThat(Description.of(logs).operations().get("publish").meanMs()).isEqualTo(2.5);
        assertThat(Description.of(logs)
                        .operations()
                        .get("publish")
                        .features()
                        .get("activeRequests")
                        .mean())
                .isEqualTo(4);
        assertThat(logs.manifest().warnings()).singleElement().asString().contains("only at an operation's end");
    }

    @Test
    void laterLogsHaveBothCounts() throws IOException {
        String header = HEADER.replace("#ActiveRequests", "#StartActiveRequests;#EndActiveRequests");
        Recording logs =
                open(header, header + PUBLISH.replace(";4;7;", ";9;4;7;").replace("5000", "2,5"), null);
        List<Row> rows = new ArrayList<>();

        logs.forEachRow(rows::add);

        assertThat(rows.get(0).outcome().durationMs()).isEqualTo(2.5);
        assertThat(Learning.DEFAULT.features(rows.get(0)).get(Feature.ACTIVE_REQUESTS))
                .isEqualTo(9);
        assertThat(new Learning(true, null, false, List.of(1), 1, 0, 0)
                        .features(rows.get(0))
                        .get(Feature.ACTIVE_REQUESTS))
                .isEqualTo(4);
        assertThat(logs.manifest().warnings()).isEmpty();
    }

    @Test
    void wholeNumbersAreNeverTakenForMillisecondsUnasked() {
        assertThatThrownBy(() -> open(HEADER + CONNECT, HEADER + PUBLISH, null))
                .hasMessageContaining(Setting.TICKS_PER_SECOND.toString());
        assertThatThrownBy(() -> open(HEADER + CONNECT.replace("40000", "40.000"), HEADER, RATE))
                .hasMessageContainingAll("client0.csv, line 2", "40.000");
    }

    @Test
    void wholeNumbersThatADataFrameWroteWithAPointStayWhole() throws IOException {
        String publish = PUBLISH.replace(";1;4;7;", ";1.0;4.0;7.0;").replace("5000", "5000.0");

        assertThat(Description.of(open(HEADER, HEADER + publish, RATE)).all().meanMs())
                .isEqualTo(2.5);
        assertThatThrownBy(() -> open(HEADER, HEADER + publish, null)).hasMessageContaining("may be ticks");
    }

    @Test
    void aBrokenRowIsNamedByFileAndLine() {
        assertThatThrownBy(() -> Description.of(
                        open(HEADER + CONNECT, HEADER + PUBLISH + PUBLISH.replace(";30;30;", ";;30;"), RATE)))
                .hasMessageContainingAll("client1.csv, line 3", "MsgSize");
    }

    @Test
    void anotherColumnCanBeTheCost() throws IOException {
        Recording logs = open(
                HEADER.replace("\r", ";Energy\r") + CONNECT.replace("\r", ";0,25\r"),
                HEADER.replace("\r", ";Energy\r"),
                RATE);
        List<Double> costs = new ArrayList<>();

        logs.forEachCost("energy", (row, cost) -> costs.add(cost));

        assertThat(costs).containsExactly(0.25);
        assertThatThrownBy(() -> logs.forEachCost("enrgy", (row, cost) -> {}))
                .hasMessageContaining("the nearest is Energy");
    }

    private Recording open(String first, String second, Double ticksPerSecond) throws IOException {
        Files.writeString(folder.resolve("client0.csv"), first);
        Files.writeString(folder.resolve("client1.csv"), second);
        return Recording.openAny(folder, ticksPerSecond);
    }
}
