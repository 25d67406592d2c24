"""The statements that serve a sheet and store a save. Every annotator of a campaign waits while most of them run.

`annotator_id + 0` keeps the planner from reading an annotator's whole history, which its statistics may say is short.
"""

from annotation.models import Decision, Item, Place
from corpus.models import Expression, Instance, Sentence
from projects import rows

# Serving
OF_CAMPAIGN = "state, overlap, policy, last_sequence, active, random_credit"
OF_ANNOTATOR = "active, cursor, served, qualification"
ABSENT = "SELECT id FROM annotation_annotator WHERE campaign_id = %s AND lease_until < %s ORDER BY id"
HELD = """SELECT item_id, (SELECT role FROM annotation_item WHERE id = item_id) FROM annotation_place
    WHERE annotator_id = %s AND state = 'held'"""
HAS_KNOWN = """SELECT EXISTS (SELECT FROM annotation_item WHERE campaign_id = %s AND role = 'qualification'),
    EXISTS (SELECT FROM annotation_item WHERE campaign_id = %s AND role = 'gold')"""
RENUMBERING = """UPDATE annotation_item SET sequence = %s + listed.number, taken = taken + %s
    FROM unnest(%s::bigint[]) WITH ORDINALITY listed (id, number) WHERE annotation_item.id = listed.id"""
HOLDING = """INSERT INTO annotation_place (annotator_id, state, item_id, reason, first, probability)
    SELECT %s, 'held', new.*, (SELECT probability FROM annotation_item WHERE id = new.item)
    FROM unnest(%s::bigint[], %s::text[], %s::boolean[]) new (item, reason, first)
    ON CONFLICT (item_id, annotator_id) DO UPDATE SET state = 'held'"""  # a lapsed place is taken up again as it was
ADVANCING = "UPDATE annotation_annotator SET cursor = %s, served = %s WHERE id = %s"
PLACE, ITEM = rows.Columns(Place, "p"), rows.Columns(Item, "i")
EXPRESSION = rows.Columns(Expression, "e", "form language")
INSTANCE, SENTENCE = rows.Columns(Instance, "n"), rows.Columns(Sentence, "s", "word glued language")
SHEET_ROWS = f"""SELECT {PLACE}, {ITEM}, {EXPRESSION}, {INSTANCE}, {SENTENCE}
    FROM annotation_place p JOIN annotation_item i ON i.id = p.item_id
    JOIN corpus_expression e ON e.id = i.expression_id
    LEFT JOIN corpus_instance n ON n.id = i.instance_id LEFT JOIN corpus_sentence s ON s.id = n.sentence_id
    WHERE p.annotator_id + 0 = %s AND p.item_id = ANY(%s) ORDER BY p.id LIMIT %s"""

# Saving
SAVED_PLACE = rows.Columns(Place, "p", "item state shown_probability")
SAVED_ITEM = rows.Columns(Item, "i", "instance role needed taken judged")
LANDED = "SELECT save_id, surplus FROM annotation_judgment WHERE save_id = ANY(%s)"
PLACES = f"""SELECT {SAVED_PLACE}, {SAVED_ITEM} FROM annotation_place p JOIN annotation_item i ON i.id = p.item_id
    WHERE p.annotator_id + 0 = %s AND p.item_id = ANY(%s)"""
RETIRING = "UPDATE annotation_judgment SET counted = false WHERE item_id = %s AND annotator_id + 0 = %s AND counted"
COUNTING = "UPDATE annotation_item SET taken = %s, judged = %s, needed = %s WHERE id = %s"
REVISION = """INSERT INTO annotation_judgment (save_id, answers, span, comment, bulk, milliseconds,
        shown_probability, counted, surplus, item_id, annotator_id, revision)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s,
        (SELECT count(*) + 1 FROM annotation_judgment WHERE item_id = %s AND annotator_id + 0 = %s))"""

# Settling
VOTES = "SELECT item_id, answers, span FROM annotation_judgment WHERE item_id = ANY(%s) AND counted"
STANDING = f"""SELECT id, item_id, method, answers, span FROM annotation_decision
    WHERE item_id = ANY(%s) AND rank = {Decision.Rank.AUTOMATIC}"""
