package org.brokercast.app.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.workload.Profile;

/** Says that an answer is for the peak of a profile's stages. Without stages, it adds nothing. */
public record PeakView(Profile profile) {
    public PlainAnswer in(PlainAnswer plain) {
        return profile.stages().isEmpty()
                ? plain
                : new PlainAnswer(plain.answer() + " " + sentence(), plain.certainty(), plain.next());
    }

    private String sentence() {
        return "This is for the peak of the profile's stages, as if it lasted: "
                + Units.plain(100 * Peak.highest(profile).level()) + " % of its rates"
                + (Peak.anyDrop(profile) ? ", or the moment when dropped clients come back if that is harder." : ".");
    }

    /** The document, with the field {@code peak}. */
    public ObjectNode tree(Object document) {
        ObjectNode tree = (ObjectNode) Documents.toTree(document);
        if (!profile.stages().isEmpty()) {
            tree.putObject("peak").put("level", Peak.highest(profile).level()).put("drops", Peak.anyDrop(profile));
        }
        return tree;
    }
}
