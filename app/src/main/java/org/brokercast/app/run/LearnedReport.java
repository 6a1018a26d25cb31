package org.brokercast.app.run;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.capture.LearnedFleet;

/** Words a profile that was learned from traffic. */
final class LearnedReport {
    private LearnedReport() {}

    static Report of(LearnedFleet fleet, Path file) {
        Table table = new Table("Stream", "Topic", "Messages/s", "Rhythm", "Mean bytes", "QoS", "Retained");
        Map<String, LearnedFleet.Sent> streams = new LinkedHashMap<>();
        for (LearnedFleet.Sent stream : fleet.streams()) {
            streams.put(stream.name(), stream);
            table.add(
                    stream.name(),
                    stream.topic(),
                    stream.rate() == null ? "-" : Units.brief(stream.perSecond()),
                    stream.arrivals() != null ? stream.arrivals() : stream.atSeconds() != null ? "once" : "on connect",
                    Units.brief(stream.meanBytes()),
                    stream.qos(),
                    stream.retain() ? "yes" : "no");
        }
        Map<String, Integer> groups = new LinkedHashMap<>();
        fleet.groups().forEach(group -> groups.put(group.name(), group.count()));
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("out", file.toString());
        json.put("messages", fleet.messages());
        json.put("retainedAtStart", fleet.retainedAtStart());
        json.put("seconds", fleet.seconds());
        json.put("devices", fleet.devices());
        json.put("perSecond", fleet.perSecond());
        json.put("groups", groups);
        json.put("streams", streams);
        json.put("cannotShow", LearnedFleet.UNSEEN);
        PlainAnswer answer = new PlainAnswer(
                "Wrote " + file + ", with " + Units.counted(fleet.devices(), "device") + " and "
                        + Units.counted(streams.size(), "stream") + " that come to " + Units.brief(fleet.perSecond())
                        + " messages a second.",
                "It rests on " + Units.counted(fleet.messages(), "message") + " in " + Units.brief(fleet.seconds())
                        + " s. A capture cannot show subscribers, connects, sessions or silent devices, and the file's comments say what was assumed.",
                "to put ten times that traffic on a broker, run: brokercast load --broker embedded --scale 10 --profile "
                        + PlainAnswer.word(file));
        return Report.of(answer.despite(fleet.warnings()), json).with(new Section("", List.of(), table));
    }
}
