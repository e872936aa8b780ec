BEGIN TRANSACTION;
CREATE TABLE actions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind VARCHAR NOT NULL, 
	actor VARCHAR NOT NULL, 
	summary VARCHAR NOT NULL, 
	answer_id VARCHAR, 
	details JSON NOT NULL, 
	at DATETIME NOT NULL, 
	undone_at DATETIME, 
	undone_by VARCHAR
);
INSERT INTO "actions" VALUES(1,'verdict','Agent','Marked “Refund policy” as correct. Later answers say that support verified it.','65f64e19b1c2','{"verdict": 1}','2026-12-26 20:49:24.255850',NULL,NULL);
INSERT INTO "actions" VALUES(2,'approval','Agent','Approved a public answer to “Is there a dark mode?”',NULL,'{"document": "958f43710d20", "before": null, "after": ["Is there a dark mode?", "Yes, in Appearance."]}','2026-12-26 20:49:25.371407',NULL,NULL);
INSERT INTO "actions" VALUES(3,'gap','Agent','Dismissed a gap of 1 question.',NULL,'{}','2026-12-26 20:49:25.833240',NULL,NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE answers (
	id VARCHAR NOT NULL, 
	conversation_id INTEGER, 
	origin VARCHAR NOT NULL, 
	audience VARCHAR NOT NULL, 
	question VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	confidence FLOAT NOT NULL, 
	text VARCHAR NOT NULL, 
	retrieved JSON NOT NULL, 
	ms FLOAT NOT NULL, 
	trace JSON NOT NULL, 
	shown BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id)
);
INSERT INTO "answers" VALUES('65f64e19b1c2',1,'slack','public','What is your refund policy?','answered',9.44078735881339503599e-01,'You can get a full refund of a Quillfeather subscription payment if you ask within 14 days of the charge. This applies to first payments and renewals, monthly or yearly.

**Ask for a refund**

The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

**What isn''t refundable**

- Charges older than 14 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','["refund-policy.md", "export-invoices.md", "reset-password.md"]',7.37432460000036371638e+02,'{"searched": "What is your refund policy?", "same_topic": 0.0, "stages": {"bm25": [{"source": "help", "id": "refund-policy.md", "passage": 0, "score": 3.126}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 2.966}, {"source": "help", "id": "refund-policy.md", "passage": 2, "score": 2.824}], "knn": [{"source": "help", "id": "refund-policy.md", "passage": 2, "score": 0.848}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 0.799}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 0.782}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 0.603}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.601}, {"source": "help", "id": "reset-password.md", "passage": 2, "score": 0.587}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 0.582}, {"source": "help", "id": "reset-password.md", "passage": 1, "score": 0.566}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 0.56}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 0.555}], "fused": [{"source": "help", "id": "refund-policy.md", "passage": 2, "score": 15.572}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 2.392}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 1.894}], "reranker": [{"source": "help", "id": "refund-policy.md", "passage": 2, "score": 5.873}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": -11.293}], "final": [{"source": "help", "id": "refund-policy.md", "passage": 2, "score": 16.929}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": -0.217}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": -0.715}]}, "confidence": {"similarity": 0.69, "rival_similarity": 0.186, "reranker": 5.873, "reranker_doubt": 0.0, "terms_found": 1.0, "terms_in_headings": 1.0, "length": 1.099, "lead": 5.0, "few_rivals": 0.333, "follows_up": 0.0, "own_similarity": 0.0, "new_terms": 0}, "threshold": 0.581, "ms": {"embed": 22.52, "index": 1.67, "load": 21.8, "fuse": 86.75, "rerank": 549.01, "quote": 55.54, "write": 0.05}}',1,'2026-12-26 20:49:23.214571');
INSERT INTO "answers" VALUES('2fdb1f06a3d6',2,'slack','public','How do I export my invoices?','answered',9.80413367361954168899e-01,'You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.

**Export several invoices**

1. Open **Invoices** and filter the list by date, client or status.
2. Choose **More > Export**.
3. Pick **CSV**, **Excel** or **PDF (zip)**.
4. Select **Start export**.

Small exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.

**What the spreadsheet contains**

Each row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick **One row per line item** to get every line separately. Drafts are left out unless you filter for them.

If an export stops with an error, see [Error codes](https://help.example.com/error-codes).','["export-invoices.md", "refund-policy.md", "reset-password.md"]',1.44047908000175084453e+02,'{"searched": "How do I export my invoices?", "same_topic": 0.0, "stages": {"bm25": [{"source": "help", "id": "export-invoices.md", "passage": 0, "score": 3.845}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 3.833}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 3.68}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 2.775}], "knn": [{"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.938}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 0.881}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 0.878}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 0.834}, {"source": "help", "id": "refund-policy.md", "passage": 2, "score": 0.595}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 0.593}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 0.572}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 0.525}, {"source": "help", "id": "reset-password.md", "passage": 2, "score": 0.493}, {"source": "help", "id": "reset-password.md", "passage": 1, "score": 0.479}], "fused": [{"source": "help", "id": "export-invoices.md", "passage": 0, "score": 19.496}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 3.659}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 1.754}], "reranker": [{"source": "help", "id": "export-invoices.md", "passage": 0, "score": 8.899}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": -10.876}], "final": [{"source": "help", "id": "export-invoices.md", "passage": 0, "score": 21.551}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 1.147}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": -0.758}]}, "confidence": {"similarity": 0.888, "rival_similarity": 0.263, "reranker": 8.899, "reranker_doubt": 0.0, "terms_found": 1.0, "terms_in_headings": 1.0, "length": 1.386, "lead": 5.0, "few_rivals": 0.333, "follows_up": 0.0, "own_similarity": 0.0, "new_terms": 0}, "threshold": 0.581, "ms": {"embed": 13.17, "index": 8.7, "load": 15.12, "fuse": 0.97, "rerank": 77.83, "quote": 28.07, "write": 0.08}}',1,'2026-12-26 20:49:24.980099');
INSERT INTO "answers" VALUES('6db1b5122034',3,'slack','public','Does the web app have a dark mode?','declined',2.29412294658173400441e-02,'I couldn''t find an answer to that in the help center.','["reset-password.md", "refund-policy.md", "export-invoices.md"]',1.23772641999948973534e+02,'{"searched": "Does the web app have a dark mode?", "same_topic": 0.0, "stages": {"bm25": [], "knn": [{"source": "help", "id": "reset-password.md", "passage": 0, "score": 0.536}, {"source": "help", "id": "reset-password.md", "passage": 1, "score": 0.483}, {"source": "help", "id": "reset-password.md", "passage": 2, "score": 0.482}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 0.482}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 0.436}, {"source": "help", "id": "refund-policy.md", "passage": 2, "score": 0.423}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 0.412}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 0.411}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.39}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 0.383}], "fused": [{"source": "help", "id": "reset-password.md", "passage": 0, "score": 1.544}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": -0.376}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": -2.886}], "reranker": [{"source": "help", "id": "refund-policy.md", "passage": 1, "score": -11.406}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": -11.42}], "final": [{"source": "help", "id": "reset-password.md", "passage": 0, "score": -1.094}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": -3.011}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": -5.524}]}, "confidence": {"similarity": 0.127, "rival_similarity": 0.025, "reranker": -11.42, "reranker_doubt": -11.42, "terms_found": 0.0, "terms_in_headings": 0.0, "length": 1.099, "lead": 1.797, "few_rivals": 0.333, "follows_up": 0.0, "own_similarity": 0.0, "new_terms": 0}, "threshold": 0.581, "ms": {"embed": 20.47, "index": 1.4, "load": 10.0, "fuse": 0.58, "rerank": 87.63}}',1,'2026-12-26 20:49:25.148740');
INSERT INTO "answers" VALUES('cf3136e69a7e',4,'slack','public','How do I reset my password?','answered',9.3414761123123613018e-01,'1. On the sign-in page, select **Forgot password**.
2. Enter the email address you use for Quillfeather.
3. Open the link in the email we send and choose a new password of at least 12 characters.

The link works once and expires after 60 minutes. Changing your password signs you out on all other devices.

**Your account is locked**

After ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.','["reset-password.md", "refund-policy.md", "export-invoices.md"]',1.20278534000135550741e+02,'{"searched": "How do I reset my password?", "same_topic": 0.0, "stages": {"bm25": [{"source": "help", "id": "reset-password.md", "passage": 2, "score": 4.609}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 3.429}, {"source": "help", "id": "reset-password.md", "passage": 1, "score": 3.348}], "knn": [{"source": "help", "id": "reset-password.md", "passage": 2, "score": 0.824}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": 0.757}, {"source": "help", "id": "reset-password.md", "passage": 1, "score": 0.651}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 0.569}, {"source": "help", "id": "refund-policy.md", "passage": 2, "score": 0.567}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 0.557}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.55}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 0.523}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 0.47}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 0.463}], "fused": [{"source": "help", "id": "reset-password.md", "passage": 2, "score": 15.206}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 1.387}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.756}], "reranker": [{"source": "help", "id": "reset-password.md", "passage": 2, "score": 6.236}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": -10.968}], "final": [{"source": "help", "id": "reset-password.md", "passage": 2, "score": 16.647}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": -1.146}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": -1.777}]}, "confidence": {"similarity": 0.644, "rival_similarity": 0.129, "reranker": 6.236, "reranker_doubt": 0.0, "terms_found": 1.0, "terms_in_headings": 1.0, "length": 1.099, "lead": 5.0, "few_rivals": 0.333, "follows_up": 0.0, "own_similarity": 0.0, "new_terms": 0}, "threshold": 0.581, "ms": {"embed": 11.87, "index": 1.79, "load": 5.86, "fuse": 5.08, "rerank": 79.4, "quote": 16.07, "write": 0.06}}',0,'2026-12-26 20:49:25.308175');
INSERT INTO "answers" VALUES('6517c1fb2cb3',NULL,'api','public','Do you sell hats?','declined',6.27802509432233597774e-03,'I couldn''t find an answer to that in the help center.','["958f43710d20", "reset-password.md", "refund-policy.md", "export-invoices.md"]',1.47699710000324557768e+02,'{"searched": "Do you sell hats?", "same_topic": 0.0, "stages": {"bm25": [], "knn": [{"source": "help", "id": "reset-password.md", "passage": 0, "score": 0.583}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 0.579}, {"source": "help", "id": "refund-policy.md", "passage": 2, "score": 0.567}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 0.566}, {"source": "approved-answers", "id": "958f43710d20", "passage": 0, "score": 0.565}, {"source": "help", "id": "reset-password.md", "passage": 2, "score": 0.531}, {"source": "help", "id": "refund-policy.md", "passage": 1, "score": 0.529}, {"source": "help", "id": "export-invoices.md", "passage": 1, "score": 0.529}, {"source": "help", "id": "export-invoices.md", "passage": 2, "score": 0.516}, {"source": "help", "id": "export-invoices.md", "passage": 3, "score": 0.496}], "fused": [{"source": "help", "id": "reset-password.md", "passage": 0, "score": 1.966}, {"source": "approved-answers", "id": "958f43710d20", "passage": 0, "score": 1.958}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": 1.85}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": 1.215}], "reranker": [{"source": "approved-answers", "id": "958f43710d20", "passage": 0, "score": -11.119}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": -11.342}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": -11.369}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": -11.388}], "final": [{"source": "approved-answers", "id": "958f43710d20", "passage": 0, "score": -0.61}, {"source": "help", "id": "reset-password.md", "passage": 0, "score": -0.665}, {"source": "help", "id": "refund-policy.md", "passage": 0, "score": -0.776}, {"source": "help", "id": "export-invoices.md", "passage": 0, "score": -1.405}]}, "confidence": {"similarity": 0.115, "rival_similarity": 0.152, "reranker": -11.119, "reranker_doubt": -11.119, "terms_found": 0.0, "terms_in_headings": 0.0, "length": 0.0, "lead": -0.812, "few_rivals": 0.25, "follows_up": 0.0, "own_similarity": 0.0, "new_terms": 0}, "threshold": 0.581, "ms": {"embed": 17.15, "index": 1.99, "load": 14.44, "fuse": 1.01, "rerank": 109.1}}',1,'2026-12-26 20:49:25.823182');
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	token VARCHAR NOT NULL, 
	document_id INTEGER NOT NULL, 
	dropped_passages JSON NOT NULL, 
	at DATETIME NOT NULL
);
INSERT INTO "changes" VALUES(1,'e6dedfefacf9',1,'[]','2026-12-26 20:49:21.760937');
INSERT INTO "changes" VALUES(2,'7f385f557b25',2,'[]','2026-12-26 20:49:21.771911');
INSERT INTO "changes" VALUES(3,'ef1f4dc587c0',3,'[]','2026-12-26 20:49:21.774829');
INSERT INTO "changes" VALUES(4,'88461cfca6f5',4,'[]','2026-12-26 20:49:21.962540');
INSERT INTO "changes" VALUES(5,'1a31d5179ab8',5,'[]','2026-12-26 20:49:21.965249');
INSERT INTO "changes" VALUES(6,'7017a7107ac7',5,'[12]','2026-12-26 20:49:22.066216');
INSERT INTO "changes" VALUES(7,'b534af8026ef',2,'[]','2026-12-26 20:49:24.251313');
INSERT INTO "changes" VALUES(8,'654b7541cab6',2,'[5, 6, 7]','2026-12-26 20:49:24.412874');
INSERT INTO "changes" VALUES(9,'d80984819a01',6,'[]','2026-12-26 20:49:25.370385');
CREATE TABLE citations (
	answer_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	source VARCHAR NOT NULL, 
	document VARCHAR NOT NULL, 
	locale VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	section VARCHAR NOT NULL, 
	url VARCHAR, 
	quote VARCHAR NOT NULL, 
	updated_at DATETIME, 
	note VARCHAR NOT NULL, 
	PRIMARY KEY (answer_id, number), 
	FOREIGN KEY(answer_id) REFERENCES answers (id)
);
INSERT INTO "citations" VALUES('65f64e19b1c2',1,'help','refund-policy.md','','article','85a55ac01191439e5dcb0dd7','Refund policy','What isn''t refundable','https://help.example.com/refund-policy#what-isnt-refundable','You can get a full refund of a Quillfeather subscription payment if you ask within 14 days of the charge. This applies to first payments and renewals, monthly or yearly.

**Ask for a refund**

The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

**What isn''t refundable**

- Charges older than 14 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','2025-08-20 00:00:00.000000','');
INSERT INTO "citations" VALUES('2fdb1f06a3d6',1,'help','export-invoices.md','','article','32c2904143be54eddd19c872','Export your invoices','','https://help.example.com/export-invoices','You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.

**Export several invoices**

1. Open **Invoices** and filter the list by date, client or status.
2. Choose **More > Export**.
3. Pick **CSV**, **Excel** or **PDF (zip)**.
4. Select **Start export**.

Small exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.

**What the spreadsheet contains**

Each row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick **One row per line item** to get every line separately. Drafts are left out unless you filter for them.

If an export stops with an error, see [Error codes](https://help.example.com/error-codes).','2025-09-12 00:00:00.000000','');
INSERT INTO "citations" VALUES('cf3136e69a7e',1,'help','reset-password.md','','article','8cc27c3a6ebcc0f121ed8f6d','Reset your password','Your account is locked','https://help.example.com/reset-password#your-account-is-locked','1. On the sign-in page, select **Forgot password**.
2. Enter the email address you use for Quillfeather.
3. Open the link in the email we send and choose a new password of at least 12 characters.

The link works once and expires after 60 minutes. Changing your password signs you out on all other devices.

**Your account is locked**

After ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.','2025-06-03 00:00:00.000000','');
CREATE TABLE clicks (
	platform VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	clicked_at DATETIME NOT NULL, 
	PRIMARY KEY (platform, id)
);
CREATE TABLE closed_gaps (
	answer_id VARCHAR NOT NULL, 
	action_id INTEGER NOT NULL, 
	PRIMARY KEY (answer_id, action_id)
);
INSERT INTO "closed_gaps" VALUES('6517c1fb2cb3',3);
CREATE TABLE console_links (
	secret_hash VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (secret_hash)
);
INSERT INTO "console_links" VALUES('e933ffd9a9b84fbdb1f49ef24e74fe2d63e1c125603c2f6247d9869b18cdcf47','Agent','2026-12-26 20:59:25.851926');
CREATE TABLE console_sessions (
	secret_hash VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	token_proof VARCHAR, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (secret_hash)
);
CREATE TABLE conversations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	platform VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	thread VARCHAR NOT NULL, 
	direct BOOLEAN NOT NULL, 
	asker VARCHAR NOT NULL, 
	link VARCHAR, 
	silenced BOOLEAN NOT NULL, 
	continues INTEGER, 
	due_at DATETIME, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT uq_conversations_thread UNIQUE (platform, channel, thread)
);
INSERT INTO "conversations" VALUES(1,'slack','CHELP','b9dafbeb',0,'UCUSTOMER','https://chat.example.com/b9dafbeb',0,NULL,NULL,'2026-12-26 20:49:23.214818');
INSERT INTO "conversations" VALUES(2,'slack','CHELP','aba9bfb6',0,'UCUSTOMER','https://chat.example.com/aba9bfb6',0,NULL,NULL,'2026-12-26 20:49:24.980436');
INSERT INTO "conversations" VALUES(3,'slack','CHELP','466ee55f',0,'UCUSTOMER','https://chat.example.com/466ee55f',0,NULL,NULL,'2026-12-26 20:49:25.148984');
INSERT INTO "conversations" VALUES(4,'slack','CHELP','ef3942af',0,'UCUSTOMER','https://chat.example.com/ef3942af',0,NULL,NULL,'2026-12-26 20:49:25.308518');
CREATE TABLE deliveries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" VARCHAR NOT NULL, 
	platform VARCHAR NOT NULL, 
	queue VARCHAR NOT NULL, 
	place JSON NOT NULL, 
	part JSON NOT NULL, 
	answer_id VARCHAR, 
	kind VARCHAR NOT NULL, 
	tag VARCHAR, 
	follows INTEGER, 
	edits INTEGER, 
	repeats INTEGER, 
	state VARCHAR NOT NULL, 
	message_id VARCHAR, 
	tries INTEGER NOT NULL, 
	error VARCHAR, 
	due_at DATETIME, 
	created_at DATETIME NOT NULL, 
	FOREIGN KEY(answer_id) REFERENCES answers (id)
);
INSERT INTO "deliveries" VALUES(1,'28cc4b693e9807d7fae5','slack','slack:CHELP:b9dafbeb','{"channel": "CHELP", "thread": "b9dafbeb", "title": "", "direct": false, "reply_token": ""}','{"text": "You can get a full refund of a Quillfeather subscription payment if you ask within 14 days of the charge. This applies to first payments and renewals, monthly or yearly.\n\n**Ask for a refund**\n\nThe workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.\n\n**What isn''t refundable**\n\n- Charges older than 14 days, including the unused months of a yearly plan\n- Processing fees on payments that your clients made to you\n\nTo give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).", "references": [], "footnote": "", "buttons": []}','65f64e19b1c2','post',NULL,NULL,NULL,NULL,'sent','65f64e19b1c2',0,NULL,NULL,'2026-12-26 20:49:24.115099');
INSERT INTO "deliveries" VALUES(2,'7acdb1196a25861741f1','slack','slack:CHELP:aba9bfb6','{"channel": "CHELP", "thread": "aba9bfb6", "title": "", "direct": false, "reply_token": ""}','{"text": "You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.\n\n**Export several invoices**\n\n1. Open **Invoices** and filter the list by date, client or status.\n2. Choose **More > Export**.\n3. Pick **CSV**, **Excel** or **PDF (zip)**.\n4. Select **Start export**.\n\nSmall exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.\n\n**What the spreadsheet contains**\n\nEach row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick **One row per line item** to get every line separately. Drafts are left out unless you filter for them.\n\nIf an export stops with an error, see [Error codes](https://help.example.com/error-codes).", "references": [], "footnote": "", "buttons": []}','2fdb1f06a3d6','post',NULL,NULL,NULL,NULL,'sent','2fdb1f06a3d6',0,NULL,NULL,'2026-12-26 20:49:25.016312');
INSERT INTO "deliveries" VALUES(3,'9c0ed15c32523079e644','slack','slack:CHELP:466ee55f','{"channel": "CHELP", "thread": "466ee55f", "title": "", "direct": false, "reply_token": ""}','{"text": "I couldn''t find an answer to that in the help center.", "references": [], "footnote": "", "buttons": []}','6db1b5122034','post',NULL,NULL,NULL,NULL,'sent','6db1b5122034',0,NULL,NULL,'2026-12-26 20:49:25.168371');
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	source VARCHAR NOT NULL, 
	external_id VARCHAR NOT NULL, 
	locale VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	audience VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	url VARCHAR, 
	text VARCHAR NOT NULL, 
	problem VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	requester VARCHAR, 
	updated_at DATETIME, 
	stored_at DATETIME NOT NULL, 
	suspended BOOLEAN NOT NULL, 
	CONSTRAINT uq_documents_key UNIQUE (source, external_id, locale)
);
INSERT INTO "documents" VALUES(1,'help','export-invoices.md','','article','public','Export your invoices','https://help.example.com/export-invoices','You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.

## Export several invoices

1. Open **Invoices** and filter the list by date, client or status.
2. Choose **More > Export**.
3. Pick **CSV**, **Excel** or **PDF (zip)**.
4. Select **Start export**.

Small exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.

## Download one invoice

Open the invoice and choose **More > Download PDF**.

## What the spreadsheet contains

Each row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick **One row per line item** to get every line separately. Drafts are left out unless you filter for them.

If an export stops with an error, see [Error codes](https://help.example.com/error-codes).','','32c2904143be54eddd19c872',NULL,'2025-09-12 00:00:00.000000','2026-12-26 20:49:21.753492',0);
INSERT INTO "documents" VALUES(2,'help','refund-policy.md','','article','public','Refund policy','https://help.example.com/refund-policy','You can get a full refund of a Quillfeather subscription payment if you ask within 30 days of the charge. This applies to first payments and renewals, monthly or yearly.

## Ask for a refund

The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

## What isn''t refundable

- Charges older than 30 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','','4e6d669d726fccff4b1a1bcd',NULL,'2025-08-20 00:00:00.000000','2026-12-26 20:49:24.413265',0);
INSERT INTO "documents" VALUES(3,'help','reset-password.md','','article','public','Reset your password','https://help.example.com/reset-password','1. On the sign-in page, select **Forgot password**.
2. Enter the email address you use for Quillfeather.
3. Open the link in the email we send and choose a new password of at least 12 characters.

The link works once and expires after 60 minutes. Changing your password signs you out on all other devices.

## The email doesn''t arrive

Look in your spam folder for a message from no-reply@example.com. If you joined through single sign-on, you have no Quillfeather password and we send no email: use **Sign in with SSO** instead.

## Your account is locked

After ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.','','8cc27c3a6ebcc0f121ed8f6d',NULL,'2025-06-03 00:00:00.000000','2026-12-26 20:49:21.772612',0);
INSERT INTO "documents" VALUES(4,'tickets','ada','','ticket','staff','Blank labels',NULL,'Use PDF.','They print blank.','12d5baa68c728bf4acbf5d85','cd817220ca2fdc945a48c18fa1ac3efd',NULL,'2026-12-26 20:49:21.961317',0);
INSERT INTO "documents" VALUES(6,'approved-answers','958f43710d20','','article','public','Is there a dark mode?',NULL,'Yes, in Appearance.','','936e67cf97bc7949e80b3e19',NULL,'2026-12-26 20:49:25.366361','2026-12-26 20:49:25.368737',0);
CREATE TABLE drafts (
	answer_id VARCHAR NOT NULL, 
	platform VARCHAR NOT NULL, 
	place JSON NOT NULL, 
	post JSON NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (answer_id), 
	FOREIGN KEY(answer_id) REFERENCES answers (id)
);
INSERT INTO "drafts" VALUES('cf3136e69a7e','slack','{"channel": "CHELP", "thread": null, "title": "", "direct": false, "reply_token": ""}','{"text": "1. On the sign-in page, select **Forgot password**.\n2. Enter the email address you use for Quillfeather.\n3. Open the link in the email we send and choose a new password of at least 12 characters.\n\nThe link works once and expires after 60 minutes. Changing your password signs you out on all other devices.\n\n**Your account is locked**\n\nAfter ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.", "references": [], "footnote": "", "buttons": []}','waiting');
CREATE TABLE erased (
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "erased" VALUES('46805a34cf46143d2fe828e755eff8dd');
INSERT INTO "erased" VALUES('8f1f1813070d819239e24dbef93d9783');
CREATE TABLE flags (
	name VARCHAR NOT NULL, 
	set_at DATETIME NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE handovers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation_id INTEGER NOT NULL, 
	answer_id VARCHAR, 
	reason VARCHAR NOT NULL, 
	question VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	agent VARCHAR, 
	similar JSON, 
	told VARCHAR, 
	reminders INTEGER NOT NULL, 
	remind_at DATETIME, 
	relayed INTEGER, 
	due_at DATETIME, 
	created_at DATETIME NOT NULL, 
	resolved_at DATETIME, 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id)
);
INSERT INTO "handovers" VALUES(1,3,'6db1b5122034','asked','Does the web app have a dark mode?','open',NULL,NULL,NULL,0,NULL,NULL,'2026-12-26 20:49:25.178557','2026-12-26 20:49:25.175358',NULL);
CREATE TABLE jobs (
	name VARCHAR NOT NULL, 
	due_at DATETIME NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE leases (
	name VARCHAR NOT NULL, 
	holder VARCHAR NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE messages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation_id INTEGER NOT NULL, 
	platform VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	message_id VARCHAR NOT NULL, 
	author VARCHAR NOT NULL, 
	content JSON NOT NULL, 
	from_staff BOOLEAN NOT NULL, 
	waiting BOOLEAN NOT NULL, 
	shown_working BOOLEAN NOT NULL, 
	turned_away VARCHAR, 
	answer_id VARCHAR, 
	received_at DATETIME NOT NULL, 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id), 
	CONSTRAINT uq_messages_key UNIQUE (platform, channel, message_id)
);
INSERT INTO "messages" VALUES(1,1,'slack','CHELP','b9dafbeb','UCUSTOMER','{"platform": "slack", "channel": "CHELP", "id": "b9dafbeb", "thread": null, "author": {"id": "UCUSTOMER", "roles": [], "external": false, "name": ""}, "text": "What is your refund policy?", "sent_at": "2026-12-26T20:49:23.214571Z", "to_bot": false, "to_others": false, "direct": false, "title": "", "has_attachments": false, "replies_to": null, "reply_token": "", "link": null}',0,0,0,NULL,'65f64e19b1c2','2026-12-26 20:49:23.282220');
INSERT INTO "messages" VALUES(2,2,'slack','CHELP','aba9bfb6','UCUSTOMER','{"platform": "slack", "channel": "CHELP", "id": "aba9bfb6", "thread": null, "author": {"id": "UCUSTOMER", "roles": [], "external": false, "name": ""}, "text": "How do I export my invoices?", "sent_at": "2026-12-26T20:49:24.980099Z", "to_bot": false, "to_others": false, "direct": false, "title": "", "has_attachments": false, "replies_to": null, "reply_token": "", "link": null}',0,0,0,NULL,'2fdb1f06a3d6','2026-12-26 20:49:24.989750');
INSERT INTO "messages" VALUES(3,3,'slack','CHELP','466ee55f','UCUSTOMER','{"platform": "slack", "channel": "CHELP", "id": "466ee55f", "thread": null, "author": {"id": "UCUSTOMER", "roles": [], "external": false, "name": ""}, "text": "Does the web app have a dark mode?", "sent_at": "2026-12-26T20:49:25.148740Z", "to_bot": false, "to_others": false, "direct": false, "title": "", "has_attachments": false, "replies_to": null, "reply_token": "", "link": null}',0,0,0,NULL,'6db1b5122034','2026-12-26 20:49:25.156673');
INSERT INTO "messages" VALUES(4,4,'slack','CHELP','ef3942af','UCUSTOMER','{"platform": "slack", "channel": "CHELP", "id": "ef3942af", "thread": null, "author": {"id": "UCUSTOMER", "roles": [], "external": false, "name": ""}, "text": "How do I reset my password?", "sent_at": "2026-12-26T20:49:25.308175Z", "to_bot": false, "to_others": false, "direct": false, "title": "", "has_attachments": false, "replies_to": null, "reply_token": "", "link": null}',0,0,0,NULL,'cf3136e69a7e','2026-12-26 20:49:25.324672');
CREATE TABLE passages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	section INTEGER NOT NULL, 
	headings JSON NOT NULL, 
	anchor VARCHAR NOT NULL, 
	"match" VARCHAR NOT NULL, 
	match_hash VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	lead VARCHAR NOT NULL, 
	tail VARCHAR NOT NULL, 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
INSERT INTO "passages" VALUES(1,1,0,0,'[]','','Export your invoices
You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.','043be7b3244cf4224d928635','You can download your invoices as a spreadsheet for your accountant, or as PDFs for your records. Owners, admins and bookkeepers can export.

','','');
INSERT INTO "passages" VALUES(2,1,1,1,'["Export several invoices"]','export-several-invoices','Export your invoices > Export several invoices
Open Invoices and filter the list by date, client or status. Choose More > Export. Pick CSV, Excel or PDF (zip). Select Start export. Small exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.','057ef9fb3f04edd5cf2654d9','
1. Open **Invoices** and filter the list by date, client or status.
2. Choose **More > Export**.
3. Pick **CSV**, **Excel** or **PDF (zip)**.
4. Select **Start export**.

Small exports download straight away. For more than 200 invoices we email you a download link, which works for 48 hours.

','','');
INSERT INTO "passages" VALUES(3,1,2,2,'["Download one invoice"]','download-one-invoice','Export your invoices > Download one invoice
Open the invoice and choose More > Download PDF.','8d467045892c5e66b16de3ea','
Open the invoice and choose **More > Download PDF**.

','','');
INSERT INTO "passages" VALUES(4,1,3,3,'["What the spreadsheet contains"]','what-the-spreadsheet-contains','Export your invoices > What the spreadsheet contains
Each row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick One row per line item to get every line separately. Drafts are left out unless you filter for them. If an export stops with an error, see Error codes.','d82dc2afc345a7feda1bbb67','
Each row is one invoice, with its number, client, issue date, due date, currency, net amount, tax and status. Tick **One row per line item** to get every line separately. Drafts are left out unless you filter for them.

If an export stops with an error, see [Error codes](https://help.example.com/error-codes).','','');
INSERT INTO "passages" VALUES(8,3,0,0,'[]','','Reset your password
On the sign-in page, select Forgot password. Enter the email address you use for Quillfeather. Open the link in the email we send and choose a new password of at least 12 characters. The link works once and expires after 60 minutes. Changing your password signs you out on all other devices.','02fa5eb3a123b4f105470e1a','1. On the sign-in page, select **Forgot password**.
2. Enter the email address you use for Quillfeather.
3. Open the link in the email we send and choose a new password of at least 12 characters.

The link works once and expires after 60 minutes. Changing your password signs you out on all other devices.

','','');
INSERT INTO "passages" VALUES(9,3,1,1,'["The email doesn''t arrive"]','the-email-doesnt-arrive','Reset your password > The email doesn''t arrive
Look in your spam folder for a message from no-reply@example.com. If you joined through single sign-on, you have no Quillfeather password and we send no email: use Sign in with SSO instead.','710a06b4c4aff6af2c2033ca','
Look in your spam folder for a message from no-reply@example.com. If you joined through single sign-on, you have no Quillfeather password and we send no email: use **Sign in with SSO** instead.

','','');
INSERT INTO "passages" VALUES(10,3,2,2,'["Your account is locked"]','your-account-is-locked','Reset your password > Your account is locked
After ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.','7298a99afe454d9bf7ebb7bc','
After ten wrong passwords in a row, the account is locked for 30 minutes. Resetting your password unlocks it immediately.','','');
INSERT INTO "passages" VALUES(11,4,0,0,'[]','','Blank labels
They print blank.','5218259b19886f0f890a819a','Use PDF.','','');
INSERT INTO "passages" VALUES(13,2,0,0,'[]','','Refund policy
You can get a full refund of a Quillfeather subscription payment if you ask within 30 days of the charge. This applies to first payments and renewals, monthly or yearly.','5a6102a0ad637b11083e37e8','You can get a full refund of a Quillfeather subscription payment if you ask within 30 days of the charge. This applies to first payments and renewals, monthly or yearly.

','','');
INSERT INTO "passages" VALUES(14,2,1,1,'["Ask for a refund"]','ask-for-a-refund','Refund policy > Ask for a refund
The workspace owner opens Settings > Billing > Payment history, selects the charge and chooses Request refund. The money goes back to the original payment method and usually shows up in 5 to 10 business days.','0166e26ddfb89ce40b4077be','
The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

','','');
INSERT INTO "passages" VALUES(15,2,2,2,'["What isn''t refundable"]','what-isnt-refundable','Refund policy > What isn''t refundable
Charges older than 30 days, including the unused months of a yearly plan Processing fees on payments that your clients made to you To give money back to one of your own clients, see Credit notes.','ebe436099dc4da7f56e6fdcb','
- Charges older than 30 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','','');
INSERT INTO "passages" VALUES(16,6,0,0,'[]','','Is there a dark mode?
Yes, in Appearance.','79091a158646f89734401077','Yes, in Appearance.','','');
CREATE TABLE quote_checks (
	answer_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	seen VARCHAR NOT NULL, 
	recall_id INTEGER, 
	PRIMARY KEY (answer_id, number), 
	FOREIGN KEY(answer_id) REFERENCES answers (id)
);
INSERT INTO "quote_checks" VALUES('65f64e19b1c2',1,'4e6d669d726fccff4b1a1bcd',1);
CREATE TABLE recalls (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	source VARCHAR NOT NULL, 
	document VARCHAR NOT NULL, 
	locale VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	url VARCHAR, 
	cause VARCHAR NOT NULL, 
	quote VARCHAR NOT NULL, 
	replacement VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	created_at DATETIME NOT NULL
);
INSERT INTO "recalls" VALUES(1,'help','refund-policy.md','','Refund policy','https://help.example.com/refund-policy#what-isnt-refundable','changed','You can get a full refund of a Quillfeather subscription payment if you ask within 14 days of the charge. This applies to first payments and renewals, monthly or yearly.

**Ask for a refund**

The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

**What isn''t refundable**

- Charges older than 14 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','You can get a full refund of a Quillfeather subscription payment if you ask within 30 days of the charge. This applies to first payments and renewals, monthly or yearly.

**Ask for a refund**

The workspace owner opens **Settings > Billing > Payment history**, selects the charge and chooses **Request refund**. The money goes back to the original payment method and usually shows up in 5 to 10 business days.

**What isn''t refundable**

- Charges older than 30 days, including the unused months of a yearly plan
- Processing fees on payments that your clients made to you

To give money back to one of your own clients, see [Credit notes](https://help.example.com/credit-notes).','open','2026-12-26 20:49:24.797451');
CREATE TABLE source_memos (
	source VARCHAR NOT NULL, 
	name_hash VARCHAR NOT NULL, 
	note JSON NOT NULL, 
	document_id VARCHAR, 
	locale VARCHAR NOT NULL, 
	read_with VARCHAR NOT NULL, 
	saved_at DATETIME NOT NULL, 
	PRIMARY KEY (source, name_hash)
);
INSERT INTO "source_memos" VALUES('tickets','cc3458e0f329fb4bcf0ccfbb','{}',NULL,'','472f4a2a42d4d8533a26edf9','2026-12-26 20:49:21.978634');
CREATE TABLE sources (
	name VARCHAR NOT NULL, 
	location VARCHAR NOT NULL, 
	type VARCHAR NOT NULL, 
	kind VARCHAR, 
	audience VARCHAR, 
	base_url VARCHAR, 
	columns JSON NOT NULL, 
	every_minutes FLOAT, 
	checkpoint JSON, 
	read_with VARCHAR NOT NULL, 
	requested_at DATETIME, 
	last_attempt_at DATETIME, 
	last_success_at DATETIME, 
	last_error VARCHAR, 
	failures INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "sources" VALUES('help','/nonexistent/help','files',NULL,NULL,'https://help.example.com','{}',NULL,NULL,'afccf71eee38499db9a9f9b5',NULL,'2026-12-26 20:49:21.797932','2026-12-26 20:49:21.797932',NULL,0);
INSERT INTO "sources" VALUES('tickets','/nonexistent/tickets.json','files',NULL,NULL,NULL,'{}',NULL,NULL,'472f4a2a42d4d8533a26edf9',NULL,'2026-12-26 20:49:21.997874','2026-12-26 20:49:21.997874',NULL,0);
CREATE TABLE sync_secrets (
	name VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "sync_secrets" VALUES('requester-hash','5d4dd9e9003b84062aaac37cb0f57fbf433fd7f214df35a4f3e35812833bf068');
CREATE TABLE token_days (
	day VARCHAR NOT NULL, 
	tokens BIGINT NOT NULL, 
	PRIMARY KEY (day)
);
CREATE TABLE vectors (
	match_hash VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (match_hash, model)
);
INSERT INTO "vectors" VALUES('043be7b3244cf4224d928635','ibm-granite/granite-embedding-30m-english',X'3AA9F9BC58B250BCFBBF3B3CDBA82A3D32F852BD5D32FABC14D2E7BC052DCC3BEA74D43B4C0F45BCACAD9ABB26AD743CE767EA3A013921BD01BC98BC908869BD883C02BD2AE2923D36CE92BD033BC2BBBC5CB8BAA0B15DBD68CEACBC429B9BBBA222113DC3EAA9BD4865A13BE1DDD0BD71E4363CD5FECBBDBDE20ABD03D13A3C8FD710BD899C45BD364920BD78810FBC017FEFBCBAC8B6BCB66DC03CFA13013CDF7E49BCF353AB3D22E9B4BCE0EA9B3C4373F83DAA4C3A3DBC3332BD79688A3DF498123D5F8E273DB07D913CD9C1D3BC7C4908BD8F1E40BDF085313DC8E001BEC3EB023D106CB0BD3D807B3C53B713BDC808E63D9A603BBDF164B5BAD9D691BDE7C134BD91EB73BD0A39513DBBADE5BA8FB4673D10584CBC42EC463D193F16BDDDB9D9BBDBF8E4BDBB76BF3DF83BD2BDA9BE983C44AA69BD4B46B73C0BD3513C5DA8FBBCC8EC12BD60EC623CE5477ABD33886F3B3178F5BB79390B3DD0EEA7BCE44ABB3C13CFA03DDA467FBB8F4C5DBB2B83853DE2C8A33CB51B4F3D7F1613BD0DEC1EBEDE3018BD1F9BF3BC7DC2053CC8CA12BCD2488FBC62915C3CE31971BC204C38BCE1C3C3BC4ABA533DBDE3D43D7B3831BDCDAB82BDC220D3BA360230BB333A8D3DA81DCF3DB06C683DF6A6763DBF64073DBB0054BB428CC0BD21901FBB5AEC0ABC3840583C3BDF1FBC6995ADBC752F94BDC465A0BC754EFA3C4AFC46BD32DEA9BC1DBC48BD34E6DBBC0539463D497A15BA81E725BDA6E30CBCAA89103DAA5685BD480FB8BD98572B3DA77E9EB93CA0C1BCF0D516BC14070F3DF003E1BC8F13013DB8FDDBBC7CAFBABCE29F77BDDD7A1F3DC6DEDB3CF7F77FBDC0BBB7BDBDBB49BDE7F2D5BC25AAA3BD906BA3BDCCD720BDB035A43B6A5AE5BC35D8983C7635CCBB76E7BC3CFFFD89BD4260C73DA8B1A7BDEA2F7E3D013CF1BC326898BC0A223DBD2A13BA3C2D2D2A3D3605D53B48CCBDBCC51C2A3D669EA33CF768203D8E51ADBC4F5A323DFF12D8BC7DFFE6BC77A5153DC36A05BDEF14F139174A5BBD4CFBA13CA83D0FBCFEB3733C8C1A36BDFAACE23C5632F8BC497FD93BD868843C4D0B1D3A5B81223D09A5613D10C158BD08C647BD042A193DDAF7E03DDCCBEABCA95C103D08D497BDB88F683EA43FEFBC1FD2D3BC42B82A3D1037C23A96D0B1BC77203E3CC8E75DBD46D707BBEC254D3D892E353D4FAF7EBBE4CA203DEA03F03BB624FB3BF2C794BB351BA3BB5F719DBC4FCE65BBCCC7193C5303473B5B4235BDDD07223D8591493D5A7AB33DC45FAC3CCF2096BB7F0E57BDB10951BC9550123A919EE5BD3C78A93DE7DDE3BD1D7E05BC8B4D92BDC394853C15C3ADBCDBABA53CA7EE15BD87A6A23DD99B61BD3B4F6C3D7BD9403D7876B03BD4C4CE3BBA7A213DD23D893AFAD309BCE17A51BDA847ABB9B0E1DA3C5EE27A3C987C1C3DA23C383D6E120C3DEA6BB2BCF219393C0F8794BC5E97D43DEC38BE3CB82428BB007B563D038E8DBCDE98A93C1CAAD9BABDCD3C3D57798E3C30BB7CBCB3FB40BC39CF523DFBA017BDD06517BD26C5323DE2972EBD01457D3CAED562BAA37B1A3C0374FABC43A0B0BCA008D43C28B0583CA5CCC2BD33AED43B7B7916BC853E0BBD164295BC4F1640BD77F996BC0EE2393B3A725C3C6D365E3DD80F543C32F5953D3B240E3E24DB5ABDC06084BD076573BD316DD2BC2232DBBC9CAEAB3DB0B19E3D1EF822BD89CFFCBBB6DF86BD164EFF3BA0AD38BBB958C438FD14A53C30D0083D6F46203D3A9FAF3B33851A3EFC363CBD599753BC7E29333DCA53BEBC764487BDA3389E3C18EB53BD5384293D926AC43CFDC106BD2C51973D59B2E93C742598BD07A8C73A0F8A373DD515813C1AB9BD3C7A386FBB9AE0B33DB297913C2FF4043EFD5D803C1ED19FBD1D69043DACEDF8BA9E2329BDA63DB5BDC5BCAC3B3718033C8A21FDBD6949C63BC420BEBAB856B43DBE660FBEC43CCCBD1D1ECD3CE4DEC0BC7D1910BCB5D45C3C86F389BDCF678D3B69AD0ABCEACA513D4B15D93CB0957BBCAD10F0BC1A2E89BCAB13CB3D80672FBE731F7ABD0DD9DEBC1E772D3B7FF20BBE46AE81BB0202103C3A1EBABCE9CF453CEDA05BBD1CD3733CFA7BBB3C1410943D7496793C1ACFE2BC3F64FEBC9501B73CAA138ABD64BDB0BCC30AC0BC730969BE3383CC3C');
INSERT INTO "vectors" VALUES('057ef9fb3f04edd5cf2654d9','ibm-granite/granite-embedding-30m-english',X'D067CBBCA72C0BBB9407BE3C11451E3DCCF43FBD8FC320BD94CD65BCDF8951BA1399C3BBF76838BCF91D0C3D87C6003D6661093D66A766BD7B6D03BC732B25BC0EDDDE3BCB54A43C9A9E05BDAAE1FDBB7D5EF73B01413BBD07BA6ABC36F09ABCD133043D847B96BDBC667B3CBFB003BD1D91043D7E7229BDE058983BB123EF3C0B6EBEBC32D0513C7C6688BD7BE02F3CCA8AA6BCE9F1813CEB12D13CD1E8293D169F8EBDCB86C33DA5928F3CB4C73E3B2742073E36914F3D8C9A71BD10663F3D8F5E293DD735B43D38C5D43C950486BD86546BBD089A44BDB20EA7BB6642B5BD0FE5FF3C22B9DCBDF03A1CBD6F8233BD2D10DC3DC36D2CBDD7CC353CFC28A3BD5CF297BDE28899BDC54C643D95BEA33B967EC439D8FA34BCC996473C995A37BD324C5CBD12EAE2BD040AA03D69DE1DBE938BE03BEDD371BDA7B12DBD21E668BCE6614CBDB90E04BB7020473D30D5ADBDC8A19DB897C65E3CF8FAF83BC5D00EBDDD28583C478C833DA891CC3CA6E42CBDC7D1A33C9FDFF8BC2D0A623DA67ACFBCEF3648BE4A4F0ABD244888BD611BAD3C266405BD0A5E85BC4C7A7B3DBFEF2FBDFF40A2BC4FAB99BC6F208E3C4C52253E24D81DBDB5599DBDFEBB0CBB44C4523D15E5D2BB3F27D93C1D816F3D9247DD3DE38B523DCB5C21BCF12DBABDF2094C3BFF1668BC6BFEC53951CB97BBFFACDE3C8786C6BBB032EEBCE6DDEB3CD1D1DFBCC560C3BA164916BC25514CBD9D4E5B3D11EBFABC2CCB27BA923E143CE5066C3CBF089BBDB61E0F3BCA07803D5959803A759F10BD821B4E3C1E66653CEBEFC6BCA8246B3D763B51B93BBFE3BC299A88BD8480313D0871123C4AF836BD3C4A84BDD492ECBC891C96BBD66612BD552F96BDBE0846BD62F9973C87A58A3A56FD7B3DE1EE223CF1414D3D40C7BFBD1053F23DB675B1BDA40D4B3D1E9B4CBD93C3CBBC8BC709BDCD74203C0092493D82A745BC4ACC9C3A397253BCA110DD3BCD89543D1CDCFA3B9C9CAC3CBAF061BD71CA2DBDEA198C3D264157BCCD3D033D2C7827BD865D6FBB5C4017BC1ED7A33CC22F39BD24141C3CDC3BC5BC160E0EBC9B1F1ABCDB5EB43C024FDFBC7675B73D908103BD9598F4BCD861333D4A4ED93D96D194BC3046023DE2EC94BDE9BD463E5B6454BD1DBFB7BC6A78613D1368ECBB1A2E9DB95AB17D3D10688CBDEC79513CFDAEC33CD81E223C48774D3AC6E3723D4A2645BC1E8E76BCAAAB2EBCF861F83C81642EBD94D028BC886FE13B017DC23C787ED7BCAA3E613D6F6F703D6AA1D33D452E90BA9CA4EB3C65706FBD1D7FB6BAF696DBBB4AB526BE90843C3DB337C9BD4B017F3C860AB1BDB564F43BE5B50EBC7C441F3C8AB852BCBAB43D3D0CBCE4BC79F21D3D5BAC293D0549283DABBF60BB9D770A3DFA11BCBB2C38A7BC78B657BDE96D273D0F8B373D413241BCDF5AFE3C33EA2A3DD5C8E3BBEC0642BD15DFF13CBFA83E3BE05E9A3DE034033D001C113D9B34193D8E62023CE703053D3689233B6BD70B3D90BFE43B67B584BC69A58FBD5F928E3DCA0B46BD615191BD7144D73C56E82FBD9CCE00BD1FFED6B8228522BCE84308BDF94EBDB9738AA33CDF7CCF3C4071ACBD8D8419BDCDD4ACBC8FA6DDBDA338D5BCA9B9A6BC96FDB43A4D2304BCBB0CFD3C24A5003D6E3987BC9EB17A3D584FC73DA81290BD2209263CB3BAB3BD6030D5BC8D7028BDCA1BAC3D77B6B33DE280FDBCF3FE5E3D2CA521BD52C7303CB2934FBBF026F63BC8D0E13C188B5EBCD3B78F3CA568493D1E37E33D545AC3BDE39675BC2011D43CF0486DBC8D1D82BD7A9FBA3BF03B823C9355023D33E0D73C99A0B1BC792B033EAE34A8BC532574BD0E68513C44B9DF3CC000A13DD4973E3D1DB4AABCB479AD3D473EE3BB7BFE193E6332ACB9AE910CBDAF91BF3C41F554BC2DCF83BC3184AFBDA7FF873CE97D98BBC80BBEBD343D8ABB67D20DBDF634723D25091FBECAEC87BDD4F4EEBB357811BD961EF83CB88DB13C8EB056BDC273D93CF4017C3BFF6F09BB653AB93C0E8055BC1DF017BD5A1957BD3292473D673A04BE50ABA1BDD1B237BD5C484FBC4719FDBDEDDF26BD48F82EBDC34CA8BCB718153D3D1977BCC156153D07A43B3C6468003DABDB6BBCF3A947BD57C91FBDB75607BD847BE4BBF8EE9DBC4F81983B726E3FBE973F183D');
INSERT INTO "vectors" VALUES('8d467045892c5e66b16de3ea','ibm-granite/granite-embedding-30m-english',X'E3FB21BDBC5A00BDEEEF1C3C7DD1613D25161DBD34D519BDE6DA983A8CCDDB3B581D8EBB0E1F13BD323E8D3A7615EC3BFA6ED8BC294A923B2C94553C157750BC752E5BBCBD80673D3AF3DABCA66E343B81003ABAF7BB81BD14D5943C4F29C7BBA693E63C9C5472BD2F77D93B1A6C72BDE316173D67E308BD9BCDC83901383FBCE2D710BDE77348BD8B26C3BD52DA233D0FB80A3D502C83BCE19DBE3AEF7B863DCEDD2DBD75A7FE3D89F4DEBC76DFAE3C8D3F353E3861E0B9F45B94BD31CA573D1A15503DDB99F83C20F5A03C86A66ABDCDE20ABC943573BDB13FB5BB86B0A1BDEABDE03CD67294BD607632BB2EC3EFBC8B44A13D898C19BD02C6E3BA4F4E96BDF61EC4BD03961ABDA6D9C23DC163B5BC3B0E0E3D412D95BA4A2F533D39D45CBDE403B2BC6FC805BE91F99C3DC167F9BD1367FC3CC7C2F1BC235981B85CAAFABC101F7BBD5DD2193D20067A3D9157D5BCBC1E8BBC7ADE463B58A8403CBD5A1C3C3F21D23CF139CF3D586440BC5F55B2BC993FF03C442A56BDBFAE2E3DD1611EBD73CD2CBE28F709BDF89D28BD8725923CCD2C50BDCA4612BD2D1B813D09B78BBDAA7132BD30307ABDABCA86BA697BF03D098151BDF3168FBD9843B9BC4438833C66DD143CCB135B3DE523963D8EA9FB3CF01EC83C66780FBD80C100BE75D95A3CF544303CD2CEAFB9A1B9B5BC47DC4D3C7116C9BA81524D3AC504333D50048CBC9470E6BB050FBDBC341F5CBD02A3183D39089C3B51413E3B07A52B3C7E6D003BC41799BD021AA7BC35FB0E3DFDF717BC969BF2BC23962E3D0930913C648F5BBD2AF2653D22FDA13C7802F6BC843F6EBDE1FB803CDD24533CCFF855BDEBA7A1BDA7A770BD255504BC46A2CABC012BC7BDDEE632BD63193D3D35ADD5BC957A113C0D6AD43A6C5D283D8B4291BD7086E13D00BD4CBDDD8D473D5E58A7BDD1E008BD3A8B0BBD45672A3DA3209E3CA25AB9BCB87B7BBC227CDF3C34EFF2BBA0128B3D33B1CD3BDE98033DBA2CADBD9F969BBC5CCFD63CF5A00C3DE3D41FBC978B42BD029BA13CE45642BC5EC3253DC4FB83BD33EC39BA08F400BD49026FBD8E73B53CA50F1D3D8774F6BB85D1D33D33D1B1BC26A4B9BC7E57203D20C5D63D219F40BDE8DF3D3D451E9BBDE53F5F3EEA7028BD09909B3C8094753C5E44063DDA8172BC6D01023D3F24A9BD714167BCFBE627BC6584003D7570F0BCD8AE083DDACC033DBB30E73B10A174BC138DA63C1F8F56BC8132483C7895A53CD96A043D43985B3CFC3BC53C782D073D55289C3DCD7B2C3C65FB11BC861D5EBD465C00BD257CBCBCD91D0FBE786D863DCE6DF1BD926F713C4768C1BD1A449F3C8C970EBDB6E690BC88D0A23C46B4723DE42A24BD99A76D3DF1E5C43C2A89483D63DA9F3B48C2DF3CE84FE13B13393ABC54B793BD0E8D313CF9324D3D382DFF3B24D8293D5C383F3DD4B5903C7420EDBC4B03A83C2C4D8EBCAA449D3DB6CE103B6ED02FBCAA8E9A3DDA6B0D3CFC9FB3BB78498A3CF1EC1D3D972763BB0650AEBC492B2DBD68777F3DF9DB40BDF300C0BD0E28693DFD011DBCADDED736A3FB283BA7C1163CDECCA7BBC3AA37BC9770273D3171BB3CB46A43BDCF0605BD52ABC2BCA1028DBD7FA5C8BCC7B613BDF4FB38BC03A83E3CC1C408BDF479CD3B046AEDBA93A8943DD436C73D91B064BC823C36BDC12C9CBD5494B8BC315EFBBC9FF4AA3DA6A6143DFD3A52BDAD34E43CFC9898BD8AC1673BF610EFBB1B14DA3AA70E1D3B9E726A3C5118123D76EB843C8E800C3E0DE66ABD025728BC71CD8A3DEC2DB3BC21D191BD592005BC4917F4BB6D62063CD789023D00CD53BCADFDC33DD673C33BD08C6FBD53A80D3D24C5863C646C163D6DC8183D4BE4F2BBCDDDE03D21BF153D1102113E6A3A003C2FD781BC4B33263D233B0CBCF7FA16BD8049C4BD5EF562BCDB2EDEBC1FC3E9BD7DA597BB15B5AB3B67322F3DD31C0ABE27FEB8BD416690BC04BB04BD1FE4CA3C2D912D3DA88592BD0810C3BC231F35BC14B4773D43683D3CAA78A2BC458281BA65671ABD6097193D41EE16BE05F2B7BD0F26CB3C45D9233C9511CBBD3BEE08BD3C0E333C9D353ABA63B85C3D24436BBC443B163D006F953C7C1FB43D8D0C0E3C9B9056BDFD128DBDD776C13B399B9EBD1DB29CBCB3DE1B3C06CB3CBEBEF11A38');
INSERT INTO "vectors" VALUES('d82dc2afc345a7feda1bbb67','ibm-granite/granite-embedding-30m-english',X'6E378BBC4657BA3B2AFC963B6C05B23C755B57BD5EC7D53B02E6CFBC26E6E8BCF0C499BC01A7E13A46F2E83BF2B7D9BBB051983CD3FBF8BCFA8A80BB8DDFBB3B4420FC39BF8E8E3DC09AA6BC17A1A8BC455D96BC8B5321BD4E392EBCF71556BC049BEA3B9C4295BD25DF243D02DEC2BC78D0893CB67F37BD4EAAB53B6B6E833C37F7753C34A8EC3C1C38B6BD4DFA643D7233CEBBB20A2DBDA452033D80C97CBCC5CA6FBDFFA7963D99BA3ABB51D9ED3CA855093E73EC9939247DF7BDC664303D0F778D3D3C5A8C3C5388F43CC2A64DBDEE330CBD1EA0F8BC0001073C04C1C9BDACD4043D3F48E2BD4408373C533F2EBD516E033EF5EC5CBD47E8153C8243BCBD88DF9BBD5DA0F2BBFADE233DAF81A33C32894D3D00F98E3BAC59A43CFC0EF7BD07C815BD6C16B3BD1F76293D8530FCBDF5B21EBC102207BD190CB9BB7ECAB2BC3453273C9C300E3BB4F3E6BC033053BDF5A6983DCD7E3F3BB3EF04BD8D8FA03BA21BCF3C1640D73D9A45C8BC0D3CA1BC5947783D8C72D03CC8B98B3D78259CBD23D01BBEF036893CBDF012BE8C87023D3109A13B4607E0BC0364C83C0ED7FEBC1D4491BCCE8344B9EB0ED53C424EBD3DB6C3ABBD378383BD0D8A07BD96AA5FBC245B593D62B4313D5D27713D9EC6723D664EE33CCC6973BDA133A4BD094191BC32C0D03B731D2D3CF6E6F2BBC9D2F93CCC0E22BD4DFB4E3AF90D3B3DFF78BDBCDC422BBD83E36ABD801A87BCE6625D3DC4B7A3BCBFD07B3C1573493CCAC2F13B51649BBD95292E3B1491843D31A5853C51F8A3BCD2A6C73CFE0F393CA2ED01BD8DE6833C0C11FBBC6E7D16BD820799BC327D163D2C24133D1967A9BD6616B7BDC28266BD27092ABDB68F31BDE847CCBD339D05BD12934F3D081A90BC8893FB3C73EBD73BA9ABA53C039FAABD3C9A3E3D63E1A9BDB0EB673D21C31DBD594194BB1F8C27BD96BCFEBBDFF12A3DE662C23C1C5E18BD2DDF633DB85DFC3C2CEA373DD35387BCFF81003DE59546BD23FA11BD1610163DDB3411BDCD8195BA47B4F8BC3A1E03BC603644BC3C664E3CAC5D89BD646C52BB6B3689BCF8F515BDD797333D19B73D3DF0C6CBBC3091DB3DB7DF61BDC15A5DBD693068BCA955A63DA158F8BCAD62943D18AAB9BDE92C403EA93C6CBD944C3CBC8648C93C0492973CE07DDABB533F15BCED60E8BCD55BD63C6199EFBB2FAC513C8435A13C150AE43BFA02ABBC8037ADBC1644E33CDC5A633B3D0D45BD367186BC3C41213D887A833CF62C07BDFF9A8DBC02B2C9BB0778223D11AB453BE44DCB3B3DEF7BBDC6DD86BBF09A233D9CCE22BE5ECCC03D316088BD6EB60D3D9584A5BDF2F1CA3C861384BCBCF512BDF1398CBB7B824F3DF73049BD7A2A1F3D7942D23D3A5E793DEF4E813D60FC703D948EEEBB068267BC0D607EBD8BBB883CDCA3DA3D144D0F3B7BF2063D6F7C5A3D96FB0ABCADB14ABC467E043D5B1063BA49493B3D88E21CBC851F9FB92F66963DC89A48BCCB35A73C9E0E383B539E353D3B9073BB6AA819BC5ECBB1BB1DC9213D171EABBB604B56BCBB3AA63D8D4A87BC3BA09BBC5D8709BD0307E3BA5F253CBD1DAE76390106EEBC93E4E33C9A1A9CBD6A64C6BC102B9EBC88311CBD067309BDB951603C1E71F03BCB71A5BCEAABC13B3A931D3D25CF2E3C67D6433C1430203E99005CBD8D52D3BC6A9064BD4D0112BD03E78EBC9E70CA3D38D89B3DBA3A7FBD314B1D3DD3E3AFBC3091E83C38371EBDAAEAA63BAB1D073D0B0FA4BCBA94483DFEA3833C12B2EA3D8754C6BD503383BC984D0E3D2B624FBD977888BDAA3B9F3CA0480A3D765B9E3D147C97BCFB9DD9BBB11E083E0B5E373D32B584BD00D6713C2414373DEB66813D0284EF3C8F355ABD7037B63DF3A8D93CD6941E3EBCB9A73C1FB80FBDDF93043D0A27B2BCB7B222BD836872BD7E34C13B726FEFBC28EC8DBD24E5E73C2D9EFEBCD1582B3DD381C3BD6ADEA3BD17C01C3C247F07BDE2D09A3C6B475ABCCAB238BDA58C8A3C858389BD725AB03CA6212A3CCB30CDBBD2B249BC4BE957BCD951703D4D0409BEA346DBBD93A813BC683453BD65B437BE9C09D0BC8D3BEC3C0FAB5FBCE1640A3D93B4C0BCF22A1EBBF582063D2A4029BB312EC43C6A80F4BC4C9AAEBD615666BC525347BDF6873ABD285A873C1B4225BE3FB14C3C');
INSERT INTO "vectors" VALUES('0166e26ddfb89ce40b4077be','ibm-granite/granite-embedding-30m-english',X'0B4582BDD9D49E3C131A473CC32E56BC514B1ABDC0A51EBD5525BBBC7BAC80BC79AD81BC28F9E53B539AB63CA542193CD11A09BD2F5894BD3A6C6F3DA43EC23C3CC448BD7F7D58BBD616503C081062BD51E5373DF0EB77BD2CC95CBCE4310D3CCDF889BD5EF226BCE7EED13C47CBE0BCF0CCA33B37BDDCBD4063983D4FC0D73B3AB0F5BC5459C7BC8AD8A13C51A767BC84D11D3D50FA5CBC0098A4BB76C7A03C29B049BDD094D53D081927BDD539113C027FE13D95363E3C1BFF9FBDA86403BCE6BEFA3BB0C065BDD2753CBC905EF63BFA9DD6BC480803BDC98FB4BC89D5A5BD55DDE03C4C0199BD9F13E33C8C434DBD7899A03D3E8B4ABDD4CFF23D56EE30BD79F18BBDBB593EBD107A4A3DF76F69BCD56D543D4D13403C2860A73C2E4DCDBD320F7F3ACA2526BDD5C8B63DAEC535BD92FF603D4D484FBDD6FB233D8E35CC3CA06C95BDA7920C3D523D15BD321F78BD3293C33CD16FB0BC1486443CE3691D3B33E488BB5830383ECCD5AEBC20ACD6BCE8C8A53C07B6CEBC37BC1D3BF010743C76FA2ABE94B6C2BC1B4CE4BC2904AEBBA15D353BF350B8BAD7279CBB4E437BBDB8849FBC268919BD53F2773D8790093EA7BA8F3D36F62C3DC2CB91BC62EF06BD381F09BD04246F3D8297E03CDF46143DDF01C83C5BA982BD0FDAF6BD46AAAF3BB2631C3C886B283CD23A5BBDF80F09BD5B3629BDFADB94BBBAFE77BC83470B3D16F3D5BC11470CBC25D2B13DC94B8B3C49D59CBCB9EE3DBD5E12DC3C2E8C1A3CAED4CBBCA9E82FBCF2AF0E3D6262AABB828E713C22DC223CF63051BC926D6DBDABCD7B3D47524BBD963D8BBD398E5ABDFF7DA7BC9E198F3CC7395CBD41CD92BC762792BB034C53BDF40DD3BC7BC188BDC54F87BD9FF1F4BC257696BC780C26BC3C54853C16E951BD53F06CBCC438E9BC169D5A3DABC83A3DD9399E3CA22F153B09DE14BDB2FFF03C45B2493D48ACD1BC137E28BDFE65643CC4C13CBD10F087BC5E64C5BC4627EB3C8D0DA7BCFF193CBD6E6157BD30B6F5BBEAE78ABBD704743B20B5133CCD25F4BC9930EA3CCF3DFC3CDA8310BD28E2083C527B1BBD525EAF3CC561023D4FD19F3D792AB93DC768CB3CBE1DE8BD4C67AA3D02444F3CFA1064BCDFE5333B574F0EBDA5295F3E011C94BD57002A3DFA35513C8D998C3CB08412BD9DE57FBDB1ED7EBDBA05013C714A3FBC1B4A0FBD08BFCD3AB37CD0BB6D873BBBE4D1313B355A11BE44566EBD6053643C1BE3223C19B2E2BB21CC9C3D68DDE63C3EA974BD3D67153D4A40B53D024D5C3DEE1CA7BDF183CBBCC537EBBC26BF62BD9F5F1CBE894C843D5AAEE6BD1A1C46BC209FB9BDB7C6083DA1F79F3C7386AEBC5D1E923C273E813BE5115BBC95A71FBBD8A4A93C73A259BD784A1C3D9F49233D2771873C32108E3CC58E92BDAC1A023D16C49E3CE0D3A7BCC47CB43C5E4D0BBB3594A4BC4881B2BB5591AFBCA56D3EBCE6D6FC3D2BA24B3D770C803DA9975D3DC459FA3C723D503D90A4A2BBE6C82E3D43FF97BC8217AE3B962227BD1443473D061826BD29E500BE6F1BD7BCA79181BDEBCB51BDBA319E3CB2DF383D0DC738BC5F54B7BCA46A7CB9FA0301BCA86DB0BC7B97A03B2BB30E3C44FD8E3C6A6D47BD0298983D0D7215BD564F173DF30505BD280E8E3DF41131BCC626283D545D0E3ED87180BCEC3661BCDE1C1EBD790B4E3B79348BBD12F7413D7903813D4AC101BD59BCE13C2E2282BD0B0AD1BC945692BCCE0E113D6F38BFBC75D1DEBC6BA378BBA1C3EE3C4DE1923C9B9399BC9BE1CABDE220843C625B213C83CBE3BD339CBFBC3B8D78BD890C84BD57BF613C075D573D2E8DFF3D968D86BCC0F0CEBCBDD8803D6897DABC402F253DFA69A5BCFB07953C398FAC3CBB83113EC3C1173E2925363C7E61E73C04B6493DC4896D3DBC4D0B3D1276323D2AED9B3CBD8729BCD6820B3B796CF83CD254C33C3071F83CDCB5E8BDC6F79FBB4F64D43C5897093C11ADD2BB20E9C03D48F450BB94A4A53CB833FF3BE59BD7BA5547223DECF59BBCDD7633BB096E4E3B6677D23C7C7814BEC12FFCBCED0761BDA7FD163C68F3ABBD5A53B0BDB6C3253DADAD46BD0C34543C69ECF1BCE2EBDBBCD207AD3D9FCBE53DC6118CBC8A7B44BD2A01C7BD9042E1BC46A4BEBD579FE0BCF4F4ECBCD66703BE6E979B3C');
INSERT INTO "vectors" VALUES('02fa5eb3a123b4f105470e1a','ibm-granite/granite-embedding-30m-english',X'47CFD2BC6C1D773C5E18733D3686613D42D6F8BCEBCA53BC5748A23C64B9B63B4570423DE060053C9A7C37BC46F01F3C2E902CBD162D2ABDBFBC7B3CFB87773D135CB0BB173D0DBD7D1464BC44A99DBB594CB2BA6C760D3DA3DF5F3C65449FBBB9DF253DE1F670BCE79C03BC4597723D7BA2183C9373C4BD8D10EEBC4E9AA9BB01B88B384A57E9BDDE4915BDCE3146BD14EDD03CF75297BC7A691C3DCE072CBC1D386EBD99C07FBC5E188BBCA6DA053CFF06EB3D24A316BCB46385BD03A6DBBC09E99C3BB6018E3C670A38BDD85E12BDF6DD72BC2F31CDBDECDCF1BC1E4D24BEF3A7A33DCCD14DBCB9C116BD5D7B7EBC7EB0983DCED501BDCC49643D43C12F3DC3A1873CCC465E3B47302A3D1A67563A6CF712BCD640B23CA68FB03B593F32BD378C42BC7181E4BDF27F2A3EB2FD983B0FE29A3D9B6E373D55A58CBC4E32ED3C9CED54BD4556B63DDF10C43CCCCCAFBD71B5C3BD9C000FBD298038BD72F5833DF7C2293CD92B1B3E23017ABB4ED151BDE355E63C84B2FE3C1E71503D238BB73C594115BE88303ABD4D55703BB3DAE4BC8C1943BD57D0F0BC74E7CE3B8BF2A1BCE82AED3C8507CBBC76D34B3DFC32D0BC4DC0E9BCABC996BD93FDA83C3675683D7B7C5BBD45ED853DC63D4ABD2D3A753D9516A43D1F0056BDB72991BC3091E83B8FDE21BD6679853D0AE5C4BCD1C4B3BDBC6CC33CEC80BFBCFDFAFBBBF149FF3B83805CBC0F4848BDE37E1E3D5782823C6F900BBD3F711DBD4927BEBC799ECFBA0383E53A70EF69BCD3BAE53CA9A8003C0DE1C2BD8D760EBDF6138D3C6F4EF8BD3AF68D3D0AEA60BD35ECA4BCF8BB14BD9DCE85BCE38AA0BC02D61FBDB020CE3CB0AA13BDD391093BF03A76BDC595EBBC2F25FEBD4AF7FABCCFC08E3D6F09E5BCE40D363DC2C691BCB6EB04BD8764BB3DCE5926BC8426383D4EE90E3D98EC60BDB6EB8CBD415B763D22D8033D6AB992BD8E0E1FBCCE5FA83C69ED4A3C43260BBDEADEDEBBAF40C2BCC80996BA6055BABD131A17BD8737C6BACBDB323BE94410BD831E88BD82AF74BC12C75E3D57A5C1BC0AD6643C1D309CBC2311243D632DBA3D8FC3A43CD58B123D8345133E9049B13A61B14ABD4FFB073BE486583D7897B93B8B086E3D40FC71BD83041C3E5A1649BD2A7B503DB9A5F33B5058A5BC1851C03CA62475BCBF6494BDECBC173D661D21BCC615113D7DCBC13CBBD3763D643E3B3CACBA9FBB739B29BE1C55F1BCD55FA2BD4CE1C53DDFDA0BBCDA5F533CBD3F313D87C2BBBC059BDE3C3B52983D02131F3DF2D408BD5130B33BD0841B3AC3D000BCFE359BBD54B112BD729223BD1D4C82BCD4EF8DBC23E758BD799EE8BBB4C995BC114C9BBC61F4603D06756FBD2E72EF3C2C70D83C3EEF93BB329B1E3CC29F4B3D0D8A8FBC3FEF82BCB94724BD0A673D3DC6D0F8BCF4292A3C83C3D13C4DE9C3BC93FE15BC11B98CBC7627D23C9A6C2DBDAE3D423D7667A0BA5769DB3CCE8000BDC26C3D3CEDACB23CF9658CBBF41D2A3D17DE393DB87003BDFCD10EBDE61B443C2D2158BB8DB525BE778DFA3BD1C15C3CC3C56DBDFCFAD0BC0956BDBC09BB76BD66863EBD518BE43BBAA4D4BCFE2B1CBDDB121EBD7C877B3D357989BC432453BDF54CE7BCAFE1D73C616E823D06E0A3BBC5AB0E3DABBB69BD53EA89BC714BE63DDE1B15BB84BD2CBDF947033CD8FD91BC425780BD3A3F053D2FD8903DAF010DBDFAB2723C15582BBDCD8F09BD63DE223C16FF6E3D48AB0BBC560E35BD1CB39E3B6F680C3CFA25ECBBFE7C4CBC00B656BD5C783DBB302017BD382924BDF63941BDF8958ABC7F00403DCDCBD1BC1E2A3D3DE66B213E6147303C5BBDA33C734AC83B337F453D308B813D507EF0BC80AC2F3CBBDE3E3D1122A13D3CC32A3EED564A3B9F8FE03C58D6EA3D867429BD1C2DA93C41482A3CDB035CBDA7C348BD570AC6BD47FB0A3C5E5E603DFC02BF3DA30E70BD5DCF95BD051201BD97D61ABD5D84283DB2AF9B3D841EF13BF7C9D43D73B28BBBBDE97DBD522E013D62ED153B5FDDBCBCCF5D1EBC6C04753A5A20A9BDD019233BBD9521BA8EEA663C719899BDD2CA8BBD51DF62BDBB1589BC47F4DBBBE6E03BBD63EEDDBCF3D2DA3CC402D33D09013ABD538286BCD2C5D1BDC10B3ABCC9D958BDA9EAE43C171C653C88D756BECB8F893C');
INSERT INTO "vectors" VALUES('710a06b4c4aff6af2c2033ca','ibm-granite/granite-embedding-30m-english',X'1BD4E3BC5079413DEC00A83DA7FB453DBD4C8D3B709A8BBC34698C3D45C2953C3A3912BC155E8D3CB1525DBC53AD10BD10D597BD2CD097BC6D690A3D0E1EBD3D8848ACB984FF50BDB68C483B76CF9FBC6FBCF1BC5304D9BB5F17243D171454BDF90B553DE131A13C899C26BD965F563BBB04ECBBBFA3B8BDE163223D3F4919BDA4841CBD9D4EBFBD2207CFBCC5CE37BD767CF43DB0D12ABDC1BCD33CE3C8B23CF5AEF6BBE5B6463B064D02BD6852643D7A3ED73DDBAD03BDE3DA78BDF6F502BBF910933C9450153DB33D16BD95DB3ABDCA2787BCCCE4EEBD1682A43C20B221BE4279DA3CDCAE11BD194213BDC94F73BC1567A93DED619DBD03D7BB3BDAF2533D93B4553CB555C63C42EE383DA73ABBBCF74CFA3B3E27C1BCEB2386BC88B5D5BC4CBF20BC9314C6BD1B163E3EC884263D4EA8413DD97CD9BA330ECABCDDF5EB3B000CA1BD486AB33DED7D7A3C956F94BD132252BD449813BCFECA53BDAD4B663D1F4CAD3C5C4F573D7C378C3D547800BDDA28ABBB7E2C333D7324833DCB302D3DE29864BD0DC559BD44D02BBD8D7584BC3AB330BDBF6595BC4B12793D50E07FBDF2DC5C3C576E3FBDA6FD213D18728F3B735B1FBD238FCABD6702B33CD19DB13BEDD494BD108A023D77B547BD416C063D50DB8E3DC39470BDAC5CFC3C1FF4CBBA8943DFBC9BE9D53DE0482CBC60B3F7BBCC1B213D253FA63C171F1CBD206C523B115AC7B7DBA2AABD6092B93C15BB093D20F486BD63BEB03B4DC854BDB5AA1EBDCD2095BC32E6873BCAFE963C8BFA55BCC4DBC6BD58DBE53CA9A2FFBCB8A096BD6BFEBA3DEF334ABB62989CBDB537DEBC15EF2E3CEA45D83A2A65DB3B5DFAA6BCC7F06EBD2C5ED5BCFE17803C3D9D5FBD81FD54BD07F772BDFEC1BE3C77EB84BD30A3373D90B07DBC1AD559BCC281A83DED54F5BB38D014BC38C69CBC06370EBCE039AFBD804F313BE0B30D3D9263833C2F98EFBCC86C85BC3939E93B670C04BDC469A63CA0249F3C7256173D62B003BD066627BCB9490FBC4A768EBC9A8E98BD5E44D5BD0882B6BC4403583D7DAADEBCE274D1BC097977BD59FAC53B2165E73AE135A3BCF941F2BC9470D73D945C35BCDCF3B8BADF2D963C6376C33C40A269BCDDED683D252D55BCA2D40B3EE94D46BDE095AA3C928A32B9C60C2CBC653F6F3CB65CC0BC363D75BD859F003C607C8B3DCF6CF03B069D01BDED95573D2FD3C03CC542953CF87433BE431639BCEC67E3BC0F8FA13D4695D6BC8107B8BB3E8E813D5A3BFDBBF4C5BDBDA0542D3CA1F4E03BA64A81BD971CC3BDB2F1BDBC4B0D043D99B40DBECEA7E8BCD571AA3B6DDF033D6BC162BD784717BBBF87B83C7D6167BC1763303CA9A42D3D5D9297BDB3CA013D03DBA73DB9BAF93C2B49D1BCE32D133D6A521FBD46051A3C78D7B0BD8F823E3D5F49F8BBE766E13C9305E03C71F4403C0A3168BC8412C53CFEF6DF3C6DF022BDB758233ED171BDBCB8E65D3C875189BD02C9953C3373593D72BFF3BB6429233D3C0C023D341AA1BCC13960BDAB477ABCEC508DBCF5CD32BE845C0B3DF447EB3C2A9F83BD448DD1BC03D50D3C1BC5D4BCA4B5F2BC3A083FBB9A25BFBB6E9FA7BB440B38BDEE0F3C3D7800E0BC61954CBDFA09E5BB3D49ABBB9C7B133D56EF8BBC27E1793D6CBED1BC331C193D3839223EB3FD32BDD0DB22BCD20E613CF6DD083D9F504CBD0DB2493DE83F383D8C3A113C2CC030BC29C88DBCFD6E10BD974A3DBB61EBAD3D72D289BAE0569CBD96736E3C9330B03CA79D0E3DB828E5BC7AF578BD9588673DDE5503BD013A02BD658511BDBE643B3CAD2A093D118E0DBD66AAE13C473A243E37410BBC45266C3C0D653F3BD0F39EBCA31C663D6FAA31BCE5160DBD68A24A3D3C91913D68CA123E9F121B3C01811FBD8C3E0B3E24C556BD9B861B3DC86ED93CBADC91BD9F08A6BAC706FFBC0778193D2769913C5C6C5E3D5BABF6BD45DF18BD29CE613D45381DBC7F2139BCC2FF523DDC8B073AF756B33D0C6ABF3B2D5A1FBD5A14BA3C07C34CBCB93E97BBA37CD5BC8574293DECEECFBD0F48913CA99E7ABB5F1AAC3BEEF361BCCA4A51BD538C25BD042947BC4BA9C1BC5E2A77BD3A870DBDE39E023D4B74343DA977CEBCC1761EBD61EC0ABD79CD15BD4ECF8BBDA115C23BD0BFAF3ADCB556BE8359273D');
INSERT INTO "vectors" VALUES('7298a99afe454d9bf7ebb7bc','ibm-granite/granite-embedding-30m-english',X'55E56DBD0361AA3DB9D6533B45E360BCF41C7FBDE32683BAD7E4203C9758723CAE858B3DE51E56BC5BF581BC37EB5A3B05FC83BCC434CDBD391736BBB08E163EF43A6EBD260350BB3AA410BDD4A9313D97A6D9BCC3D4113DB80684BC6E359EBCEAA5463C8DA61C3C7089F83B5708B43C704AFF3CD9EADEBDA484043D50AA7DBD24AF1ABD01617CBD4718AABC25EDC5BD46FCB83C21781BBDD24F683DA96098BCEA82FCBC94C70ABD666BB5BCC6CB143CF76E223EDA440C3CB63D8DBD3912283DA8C70DBDBB52173DE12CEE3C934FC1BC13DFB6BD2126CBBC187E18BD2F5F02BE6826283B04B962BD0EA879BDBFF8743BD48CFEBBD740993A409A513CC7D9CFBB13B17CBC65CB323B1FF9233DF2D758BDD022AFBCD38D86BCA7A6283DB26A71BCC463A43CAB959DBD0E16343E15340BBDC973513CAFBF593DA9DC17BD0BAA9ABBD63720BD7FFEFA3DEF37AF3B77DBD3BDB244F3BCF2775FBC577BC33C46D0883D5B84C63C4FBCB93DE50D733C28EDBB3CF7A8783B84E33CBBA481813D9B81933C8BCDDABD86C9B7BD4F8FD4BCA9B71A3B152646BD9CB9DDBC491F5C3CEFE0263C4A5BC23C494B833C75E2553D6C7D123DCBE2B63C96F69DBC7A7B293DBC401B3D8E8F3CBDE9DEEC3C083E28BD3974923D7D42073D4AD052BD98234ABD737A063CF8C925BCA5CBB43D33B341BDCEA56EBDBB1C4C3C8F7465BC2C425D3CE1DB0B3D97D0AFBCEBD619BDE87A2D3D4FB8313A883412BD82C6BDBB37A0193DFFFB03BD5A99F1BCE0CB88BDDAADCC3C94488F3DDD5B2EBD96EA903C71A6D4BBCEB905BE54794A3D07849FBD0165FEBCDB339A3C191889BB2E9CAE3CC38D87BDD1933A3D1C2229BD3A8FCD3C88634DBDC6D8ABBD058F4DBD299688BC974E753D6D1C723DA2B34D3BC73EA93C9C5F97BDCED3783D5503DD3BAD88243D981F4B3D414BC83AA112B7BDF8E1FABBF9BA29BC03909ABD82355F3CD20617BC4B3BE23CB86C013D30F229BD307B79BC1369B73CB3EB89BDE34BFDBC87B4653C19606B3D72E6023DEF4215BDE40845BDB364B53D5C1CE4BDA17BBABC437151BC34DF07BCBCA93A3D8C733C3CC4C0553B2339E93D3EA7F8BC2B3D43BDAFA6F33C22BB003E87A0B13CD9733C3DB0C38ABC2621213EBC1088BD2864083DAF7A16BDAD3DBB3AD05A70BD6A3FB0BCDC0633BDD95F8A3CAB7B873D56EA67BD2AFB933C634BEC3BB6FAFA3BFBEB1CBD316803BE37D8D5BDE41C2DBD98A7FD3D634F0DBD2962D33C54D74D3D7F3B54BD390A0CBD91B4943D9FF1863DAFB1BDBB69D7FBBCCA15443D95D77339FB43E8BD26866F3B10AF6ABCA72E90BC3334B0BD0EA054BDBAB2033D574A63BD2CDC8C3A22866A3CB2FA62BD5E3FA638109FDEBA80C03DBD0A5800BDEC999D3D415F3DBC116BEC3C043119BD7642C23CCB1C643D1C2B25BDEB28403C4F46E9BCCC0EDA3C6114ED3CC0E410BC3A7A2A3BE983B93D6BC35FBD99E1503DD0D0283DBAC1533CBE64AB3D665807BC2C43343DEFEBBFBC060F7EBDF32F12BDDD5F073A5F93D2BCAFA79ABD4BCA053CA9359FBD49D5D2BC0AE782BB6D9752BDBDC1833C542DE7BCCF3AC03CD43B523DB26846BD5DAE1EBC22A7633D640E0BBBE1740DBDE48237BDF27F15BD03A53F3CDCC414BC6B20BB3C3E521DBCFE46133DAD580C3E72E34FBD9FF5D6BDB5FFBF3C4180BEBC8F75A5BCEC96163DF3028D3CCE6992BDF5E2873CEAF36FBD4139C8BC9A3382BC58D2A53C1744533C3AFECEBCDDA7C3BB3F74903DD857483B67F26BBB7D6DA4BD9D03DB3C0BB512BB2E8501BD9DF7E83BF08242BDFCE53E3CC89F3EBD4CEE9B3CDC90FC3DBDFF40BCF64C523BCC33B23CEC15A0BCB519623DAD25A9BD6DB91E3C2C90913C47B5453D165C073E10550A3DA6E96D3CE3E3C43DC42A61BD58DE5EBCCE2A183D947898BD41A30CBDCEB09EBD58D3D63CB1093FBDF543223D09EB20BD8B6FE1BAC2B5593908EC083D823FAABCF7537C3D6BC179BB87FE163E0ADD8D3B5BEEC2BC75F2DC3C2C21A1BCCE5A9F3B23FD863CD48DE13CD916E2BD4420A43C91098FBCFFE3413D20DA8EBD0E623ABB97D3FDBC24FA21BDC79A713C25105FBDE306433C859CEA3BB397A53D99D586BC37B364BDAFA6ACBDA7B93E3D62F0AABD4D59E23C450D9ABD9D8E2ABE3170CCBC');
INSERT INTO "vectors" VALUES('5218259b19886f0f890a819a','ibm-granite/granite-embedding-30m-english',X'CBC49DBDF615753CA1E1833CD8336B3DC62B1EBD593C44BCF3C0CFBC297D41BD994818BCE44720BD632843BD6A70A9BC46D4A7BD251DA5BCC2197B3CBBE38F3C5782263D6C0350BDAE3512BDBA3992BA567D0EBCEBFEBABD3ED81C3DF85049BDAF240EBD8E1B87BD45B7B33CC666583B5597523C82E41EBE215C063D76EB15BC4455573C44B19ABC20ECF1BD744C24BD8B3A943DE9762CBC3F97773D51C3A33DCAA023BD99474F3C1F4685BD548BDF3C8BB1343E2200523DCC179FBD5ED7E8BCAABDA4BC0E0C01BCBE06DABC9003ACBDCD137FBD8591D4BB1F5C3DBDD74D44BE7F951C3DB92539BDCEA0A8BC85FFC439B5FBAF3D32FF1A3DE1E64EBC6C6DB9BD9324DBBC0033C43B861AA13B6B21FD3C59440F3C05AE08BB3E94993CDA1C19BD073B433C66E18FBD5AA0413D7F7513BDEC683BBC9EEF8A3D1DD885BC130AE0BB851D04BDB1D06E3C1B1D16BD2CD5C2BC8E6B05BD82C7F63A9FF12A3B7D8B84BA6D75FE3C13A3F23D53493AB942F023BD3BEF633D2CC9B4BB69415DBDEFC9E0BCD5123FBEE819D6BCCA972ABEBD193ABB2B5C5DBD21D3CDBC8611E0BBA7C407BD573321BC2D55CFBCF4E3553D9E516B3DE9E118BD89860CBD869081BC7BB7933D58C13EBD7378CD3C8D857FBC5A57893C5773363D402A1ABDA3DC27BDCBA53DBD25C3183D9F7A343D68291EBD52A32DBD86DC593D153BD3BC249E4FBBA70FB5BC2CA06ABB4FE136BB2F18323CBB2CE03DB742873C3586043D9CEAB63CCECF49BC487F3DBC5882533DB8A51FBAEE7931BDDB7B50BD2B64D2BCCCFF513D66AEFDBD3D3A803DA0435D3C20DE79BDFFB4D53C22FCC2BDAE9F7C3D215E30BD97E091BDD8EA70BDC6B2A23C9EDE80BC027E46BD55079BBDA4FAA03DF6CBA43C017C5C3C239B03BD56D8CB3B6B82C2BAA1A79F3DA489F7BC4E54A83DBF09BDBBDCC68CBC2A47D9BCB19004BDBFC6793B0FD411BD01F7C4BCE267403D01EE3C3CF0BF3A3D3DCFA0BA493D463D3E3201BCE12B563CEE6B233D21430A3DC229093C98ED45BD84A275BD251EB83B7C43103CF8AFA13B9D87BEBCBB04AD3C8A89813D191DDA3DF995A2BB50B772BC63DB083EDB3A12BDB9DF89BB7B07A93C1616983D1F4188BC7F12013D003F52BD714ED13DA6F8C9BC13327DBC4549843CD71AA03C91A9413C1D0B973C5ADFB9BCC4E449BD3D4E5B3C7F6DD9B9018C4ABD43A7163D89948C3CA6D3093C258EBDBC51807DBD297B84BD5078F03C393727BDB452D03C354EB8BC7A988EBDA6291DBDFCF3353DD578B43CE0550DBDE78430BD572891BBDD51F83C630898BDC425DA3DE082B7BD6917C939B14C1ABE07E667BB91A25FBD0DC9A4B9133908BDCE75C03D8DFB13BD9DF6153D4C6A043D7E045BBC9335E4BC3E83123DEED912BCA55B243C84113ABD7549893D78420D3DE3E4BF3CD764E33C37DD11BC3F48A7BD08C8443DECD4D53C3C23573DC0F5F33D3E076DBD37232D3D05E1123CABE5C8BCC4F13E3DA852BEBC0336953D8FD6E73C16C2B13C519AFE3B3577AB3C654700BC9A1595BDA75BE339FC77A73A7FA1B23A33843DBC42CEDD3CE7CB9EBC830B8EBC9F6CC43BCCEF5C3A53D8B3BC166C3BBD66845E3D08490DBD47A70DBC57F562BDCEB758BD3B00B8BC62C8AD3C0B36913D886DCA3B47896E3C0528273E31388DBDAA035EBD9F6FB93B2FE77B3CBBBC4E3D64D6043E5DF3B83C244296BCFD1403BDEB6EFE3CC97135BD18AF52BD9A2EEDBC06DD67BD17D49BBCBE59FC3C819C6EBB8FDA263D388B5ABDAD3A91BC04404ABCAA20313C7A3BA6BBC425DFBC8637C1BC4127CE3CC2B384BC888B273DC2CEEA3DFCDE9E3AAB943BBBB1CFA33BF2A74A3D5D431F3DEAD385BDEC6248BD41FCA23CA1CE4F3CFD19203EF64296BB264E49BD9DB82C3D87D8A9BC5D95D7BCCFE2C1BC6A761ABD7BD96ABB9EF133BDC6138C3DA8DB08BD4500663DD94D58BC732D53BD75E73CBC120947BD1D7C083CAE1B033CA2C875BD75901F3C888885BDB922AA3CA9A10DBDEB0E57BC383EED3D7C8E41BCB62E2D3E845CA9BCBF920A3DC87FD637BDF74E3D9F2FB53BB651753C1C3862BD0FE24DBD9BFF14BD0235EFBCFF24F1BC91057B3D6188EA3C6722063D8578013CD91D53BD8D46013B3C46E6BD8476013D0CCF6B3C22533ABE77729E3C');
INSERT INTO "vectors" VALUES('5a6102a0ad637b11083e37e8','ibm-granite/granite-embedding-30m-english',X'20066E3CE80E433DD9C0203DDA37703DAC6F593CABB59FBA3CE748BC845E1E3CDC74AABA00FDB63B4E916B3B1BF7C9BCE4B167BC72C889BD4F8CF53CEC99C13CF63B67BD62B483BCBFB5B23CABE39BBD30E9223CF4CE8CBD483293BCDBCF46BDD7DD09BD2E3F0ABD238047BCA3712ABD841CBF3BB0B030BEF134863C20A1D8BCA0D78CBCADDD50BD5C3285BC3BD58EBDDD3B973D829A08BDBB69B9BBAB9F2D3B510696BD1BBC9A3D72CD0B3DA935133DD5C1A53C6370003CC5FAA1BD293D7ABD5993013DACDEA33C531AF8BC1F9C0CBDF1654A3C2CCC0CBEBD1E8DBCD40312BE9C41713D3404BDBCFD3D69BC754386BC1C42E23D1AAE6EBDD0C0953DAEE2E3BCBCD908BDC7C929BD123ECF3DF9562EBCCABE2E3DA65C163D95A5E2BC38CC6BBD8B78C63C300D6EBD2911D03DB7F19EBDC22F6B3DB813A8BC97A93C3CEA0A2E3BEC1FC9BDE2E56B3DE155BCBC0C662CBDF1F9A93B5DD3E0BCCEE221BD2033033DF20ABF3C7F74193E954CBBBC7CCE53BDB3DB223C41C806BCA8E0F23CB0158B3C043B0CBE9F6900BD42129FBCCD3F7DBDFAAAB73C957CC8BA5E64D8BB833B37BD04F479BC674650BD092CD93C5C2C803DA679173D28861FBC1ED63F3CC0E03D3D2D0424BD6A44913DB06DF73C54DB9B3CFCFD493D07B8ADBCD0FEAB3C9FD5173C87CA63BD5E1ED2BC89D4E8BC7F4194BDE09D01BD7C8F89BB7E543ABD233A6B3D539D2BBDED8DC33B548DEA3B428D34BC074CB2BA08936CBD1CD7ACBC369AD93C986635BBB5B4603B4C26A53DE2C3EDBC313799BD560D833CA1869DBCE8B242BCC9F3903DDF4585BDF2D83DBDCCE91ABD06AE753CDA880B3C7D676CBD069104BC440B7DBD827F11BC3A5E92BC8BB199BDCD4F9CBD4C08DABCE0E038BB5A508DBC51F10D3D3365A2BC385869BDBFD9833D0510463CB3668B3CF054F83C29E303BC05B2CC3C4E73E73DD1AA5D3D18ABF9BC86D2BCBCE162FB3C06841CBC0C7E2ABDF064A6BCBEC500BCB86C3FBD36C78ABDCC4D0CBDA43F083ACA1E37BDA544863C3AA08CBD002A35BCB430F83A394BC8BC6A331CBC6779A73AF529823D91BA9A3CFC85753D0C6E3A3D7773623D7F3E433B0BD199BD25637F3DD210DA3C6109ADB96845F7B9EE5B83BC3D29513E01570BBD3DB5473D0966CC3CC1651E3D36F80DBDC042C7BC144BC6BD51917D3CB11C9B3B8F2F223D23E9C7BBE952C23C39F591BCC02C3CBD2239C8BD7A2DD2BC79C92EBDDB47AC3CB45C2C3C8D5A283D27A6393D31B4CEBC99C8093D067FBA3D6947313DB44F80BD6BE04FBC9382CABC684BBA3B560CF3BD7ED6983C1A78F1BD7837A03CDC935EBD17EBA73B3380143D1900DABC86FCF73B82901A3D27E258BD0A5EA13C7FB7173DCE2C073C387390BC7CF5A13C824D8F3A6048B93C97C62ABD0622C63C9D13803D06DD89BB335191BC629B333C3990BEBC4F9AE23B8807EEBCE92E29BD172C883DA5BC853DC32C2C3D3D7A643CDCF21D3D2D9A813D77A079BDC9F7113D819F3FBCBB0F15BD5FE5E7BC2CA0CF3D52B8D63CF30417BE2CAF9E3CBE061FBDD31869BD772C70BCBABBA9BC2AA98EBC248CEDBC327AD13B491DB3BBE652E7BC92F13BBD9F7F643DF38F233CEB1E32BD701F453DDEDF4BBD850D863DC86C023CB837973D14C2B6BC302664BC6D4EFA3D71E58EBCEA6D39BD909395BD639E473B8D388BBD90B8593D8D3E523DDBF1AC3C53C9793CF8AE63BD6CD369BCAC0BC1BC5A8B6F3D642D20BD9F3674BCB5CF04BCC4704C3D6770E83C7B3B42BDA359D1BDD78D393D0103393C09BE6ABDFF0CA8BC3B7579BD431BD6BBBDC38E3C86423D3DF13D1E3EDF0B33BB2C44E03C246A4F3DBB7AD83BE0D8533C14F04E3C73B0153CAD46CFBA1596003E064F163E2831033DBD9A723C77B7A03D61B9153CBAEB093DB9D6F83CDBA8DDBC39ECC1BC10400FBD18FE503C39B81B3DC34DB33DBDBD16BE16AE5B3BE93595BC3D9E84BC9E1419BDEF180F3E16DD323C192B263DEA96CF3C2ACC63BDE5C7233D919139BC60E1803B3A909FBCD5FA39BB660542BEEB4C723B1BC0003BBA987F3BB7DCA9BD544205BDE75968BD49A2ADBB0AD5C2BB8394D0BAD1F6FDBCB681813DE4EB7D3D4162E7BC646A29BDAEE6D1BD021E723C5D92AABD2E3002BB4C0100BDC39226BEFDC539BC');
INSERT INTO "vectors" VALUES('ebe436099dc4da7f56e6fdcb','ibm-granite/granite-embedding-30m-english',X'A35164BC56A1483D5C2B4A3DC61CA43C80DC11BD53A4F63A249C223C000B6D3CAFE41FBC8234013D1A073D3CFBC8E4BC01076DBC1318DBBDC517263D84A8203D9BBF82BDBE3696BCE1263FBC7E263BBDC940E33CAEA3C3BD5AA78FBC20CF59BD5AC0DFBCB3C4C7BC1FB6D23C6EB459BDA14A7CBB19613CBEDA00063D1CDEE2BC549445BDE083FEBBA9841B3CCA95AEBD37045B3D66F52DBD3BC5653C4963063D14C299BD8DA3C93D4DB600BD50D5D03C3E4C583D8121C83CA4BEC4BD7BE708BD1E65CD3CF57A503D3CCD2BBCB9E425BCAB1BF43B5FB790BDE3711BBDE24007BE0D95AE3C2CE59BBD4911073D1E480BBD90D7833DDE6150BD351F8A3D25CB18BDB3DB94BD8FCA43BD5B148F3D9A77BCBC2B663B3DFB13F2397502F639517290BDFD246F3CD53685BD880CB73D8F6B92BD072BF03C6F1EAA391913CB3C3D33A3BB236777BDA2B8EE3B42F74BBD8D0CC5BD18E0513DFB6131BC4F3EAE3C297439BC7E0699BBDAC9183EAC7C8A3C61458EBB671A5EBC950F103CCEA5FFBB9F3FC9BA1BA107BEB89D94BC04BD7BBDD2BF0DBDBE74C93C3C38103D489B55BA3C3DB1BD0CB9603C30D440BDDA744F3D5327E33D1186AE3DB51F953C365E4FBD50E9A63DCD0DE2BCB331443D9096323DC2D5643D7D1C443C584269BD5C5BB8BD83500A3AD215E4BC5C74333C6487F7BCF26AFEBCA51745BB269D093CD98E36BDF979453D741FAABCD0520B3CE470BC3C7F66CE3C3926CA3C312743BD3660563D1458A0BC70360BBDF9ED64BBFC194D3DE1FAC23C993534BD9F7603BCC86B88BD872C99BCD259D73CBA93ADBCA591C7BBBACA01BDB08780BC63744A3DA40608BDE7951CBD365536BD02E014BD296AEC3BA62BBABD84047EBDF226953BFE5547BB48BD02BCD636013D4DC32EBDADE939BDCFC50CBD1933B53BE8FE3E3C442CD03CAE3FCEBC5CB59CBB1B5EA03C2412EB3CF2F013BDD22DA6BC6D1F4BBB179AF53A5067E1BC17DE60BCDCF3F53BDE22AD3CEA387ABDC10C19BD1BCDE13C0F0AEC3C922EA83CA9588C3CCC40A4BCAF9E11BC284B93BCBEAE51BC8B0B86BBFFF3D1399D69FDBCA412D93C07719D3CB0CD5C3DFAF8803C0D8AEABD7131C53D0693993CEAB46BBC1D958C3C5D39C4BCE8D0633E819E8CBDE9E5813CD5162B3D98FC4F3DBC1628BD6A6311BCCCF47ABD6FD1A63CE38F063D8972BEBC0ED6ABBB6E662FBCFFC13BBCF9BDB4BCB800CDBD0AE9ABBDC4AA18BD0A5F183DAF346ABC27386E3D30C1843D06822EBDE459553C1E34AB3D8DDD593DA037E9BDF9F13DBCD23436BCB57E49BAE5BF09BEE821A13DB87FD3BD83AB2BBC8EB1A3BDD10EFB395EC21A3D4AB7533BAB1594BC9DDA093D0C45FB3CA1C8963B6033823DE60D863B87E8B93CF4B0373D375B7F3CC4D75E3D387366BD1D6D75BB3FD8633D57748DBB9F850E3B4C04553C34D360BCA7B9FE3C180986BCB18EC03B7BBCDF3DA56DA23CF77CAC3DC64E883CAA26DE3CFCB8713DC59DB7BC7CCE2B3DD473E33CFC457EBCFCBA04BDF34A003D428605BDB09DB4BDF207D33B7B037DBDD37054BD876727BD3CC8143D7ED9333CB4C43DBD8B1DAE3A41367D3B38798EBD56A1753B2786A9B97BC215BD2EBB40BD89D0833D3AA842BD9C68E73AE381DDBCBE1F8B3DE7BC02BD79A2C23CAB9AC63D25B8BBBD97DFA0BD1A66A9BC2FD4B43CC59CA7BD1200953D8ECE943D453299BCEED82F3D51CE5BBD3F4A493D74A05FBB22ACDE3C9F3BE9BC34D4AA3CBECE0F3C619EA13D04E8513D125080BDD032DCBD74AC063D4E60413D32D1A0BD9D802EBD807A2CBDE9EE48BB4C69143DA6A54C3DB848273E39072FBC95BF453CF27C753DA6E153BC53E6953CE00B15BD165C1A3D70DAD63C8B685B3D01951A3EDA76FF3CC3F0F0BB8AFE8F3D76E9C23C5082BF3C5FA2473DECB01CBDA2F7A0BC7DB43ABD3A5892BC0EE36B3D83593F3D1A79C8BDFDBD3D3D5EEB2F3C93C0A33C4E18A1BB71A8CA3D02FB04BDBC26463DDD33C6BC77D68FBC7877AB3A543245BDBC9EBCBC8770F93B7C8F153D9BD132BEE86878B8B30188BDA83E9C3C844CA7BD1D0BD3BCF5CE3EBB12B20FBD0D9306BC495927BD369DB43B5000283DD17F893DB9BF29BCF8C394BBB639B9BDA764993C88FBA3BD8D4C38BDDB76A3BD8F7C1BBEAC14DABC');
INSERT INTO "vectors" VALUES('79091a158646f89734401077','ibm-granite/granite-embedding-30m-english',X'7FE758BD8576083D60F0393D1A13873D42B0DABCB2A4F5BCC8A4BABDC9ADAEBC2ACE2ABDDE1873BDEAFA21BD1217FF3B9E3F86BDFDFC8E3CBDDFBD39BAE3193D7902403D643D063C9B1E3EBD78C85C3A7D255E3D181087BD2D4176BCEC8E943B988417BD5F7C403B93C79BBD7057793C12E95E3D4CD44DBE4483423D82CF543D3400B2BCB36B7FBD1AA7593C6AEBCCBD5C3D06BA1B27AF3CCC369D3C4C0FD5BC58D0A3BD53BEC23D4A54C4BC3B7DCE3D73FE753E5DA18F3C4ECFD0BD8D7DF5BC9F8B8C3C869187BC9CAF8EBD37A4B5BDB27ABABD40E41CBC02DE99BDBB4D7CBD3624C33B17F717BD8F9A42BCFB66163CD044BFBCE89E11BB6922433CE8B73FBD42B2353D38374CBDE2EB3EBC8F885538E23AC4BA0F4907BD6CF461BCD77C41BD9D56CB3CC561DEBD2F427B3DFDAF5E3D28D502BDAC0A2DBB65EEABBC772FBF3C2855253B1413143D2B2F70BD61C0B9BD7501483CA4BA2DBC3A12B9BD3387443DD446ACBBAD35CF3D4BB627BDAB88BE3A05BD8A3C727294BD7A6C523D24173EBC86232EBE3A5E07BD7C1CA5BDD7B754BB552251BD9CB911BC8E67F83C7A7CEF3BCE3AC33B2CBAF8BC3447543C8C19233C72C75B3C785A0BBDB3E17A3C2CB19C3D9D61643D88CD3F3DE6DADFBCED57A63C0CFFA83DCF0196BC585F1E3C982CD2BC11995D3C6F0562BC5DF562BC043670BC64210E3C7CC2ED3CEF3AA53C450F4BBCAF191ABDB77727BDCAE4F23CBCBECB3D265577BC865B08BC5F4C9B3B47F4673DFD3620BD15AB5D3C955E58BAA7C225BC259A50BD38435EBC1ABF683D633D0FBEE99ACFBB3B8129BD0203B2BD06B6D33B4B884A3B10C3FE3CEC96203CEF2812BC963982BDCA0FCABC74A29D3C8DE832BD3CE247BD63576D3D2E8506BD36FA283C4DF55D3C7539303D1A74DE3CB98D953D3A7A9BBC5293D3BC46B1633D3EA0983BA83361BDC1BDF13CB3EFAF3DD5AEF4BB6734473CEE670C3CB53B52BD486A04BD36160B3DAB26773D444E93BCC68A6BBD46E680BC053B8B3C1ABB473DA50E46BDC06F4CBCCC4FA1BC773B0FBCE8DE1DBD6E07C8BCF6EDAFBBEA2F643B93507D3DE1CD0E3D1CD2393D9E00003E6FAC8FBD2CA14CBD96D72FBC852E733CFB68BCBD1DA582BC04251BBD00E3123EBDF82ABDA3407F3D1BB51C3CA2DF3C3D26EB22BD945556BC2061F2BCFF796DBD5D7C4E3C8951C7BCF8D871BDD8C04E3D9496AB3C7B8E7D3C25BC11BEB8069FBB63584A3D7A6E8B3D9AE0AC3C3C1E1EBDC711E83C54E813BC03D8223C1777DD3A812D333D262137BB8B3410BD37FC1D3CB8FF6DBDF16E97BCE7F8873BF3507BBD57BF203D53B1CFBD88136ABD642CB73C727A423C91981DBA1134683D2232253B5F70A03DE3D907BD607D963C8FEFE83C06C97ABDB24192BB7F1AF63C98E6AFBC742FDE3D652D5DBBCC609C3B4F7A34BD0693C73BE5DDCDBAB50F9C3CF92D25BC0740463D8B7A8FB9DA5D1CBD61F6CC3C2634563C32A03F3DF02D9C3C8BACEEBC394D6C3D892B803C84DD01BC2ACA29BD697F863DBC64DE3C43D693BCFDE39C3CA37444BDBB66A6BC0400BFBAF926FD3C509220BD4686103CFE33D43C8F78023B4CEBF2BCFBF421BCA826733BE2083A3DAD89583AD73E003C0C260A3BE44F49BCDBF291BC8853B53C13B940BD99E93B3D838C563ECBC25E3CF94CC0BDB5C7C13CBADE323C3D454ABDB9F187BB5137973CC71101BC82960B3C198E49BD92646DBD79DDCCBCA23F01BC24D9F4BCED5BB4BD12C00A3D67D7ADBD58AE9ABDAF06183D6B8389BC705065BCD7B64BBD6B20CD3BCCDA31BD5D0B4C3DE483C4BCB1BA8A3CCCC7C73C07AB293E2077E3BA669B74BC5181703D6FAA0FBD86E38D3D697DCEBD8D8850BD27A4553D90247C3DA8B70D3E1353B53BFE5B8A3B2DF6223D7C85C73B052416BD2D779ABC33D3B8BB9396DCBC8A5E13BD76414C3C16056F3ABCE53BBDC0959E3C8F8F20BD3930E33DDF0993BD0BD2863B5F52683D2C17BDBD33C74FBC73DD6CBD7BE8E7BCE6FCA8BC4F8187BD8976F13CCD815F3CC88AC73D7E0A07BD3D181E3D0E2E433D824C883D5A034FBDD3A585BD043508BD0E9EFABC52904BBB385137BD2C12EA3BF0AC843D22018D3C84B6C5BC662EE1BC3CC560BDF8BE093D440368BDC0AAD23CD49FB4BCE2C530BE241F343D');
CREATE TABLE verdicts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	source VARCHAR NOT NULL, 
	document VARCHAR NOT NULL, 
	locale VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	answer_id VARCHAR, 
	actor VARCHAR NOT NULL, 
	at DATETIME NOT NULL
);
INSERT INTO "verdicts" VALUES(1,'help','refund-policy.md','','85a55ac01191439e5dcb0dd7','correct','65f64e19b1c2','Agent','2026-12-26 20:49:24.233641');
CREATE TABLE votes (
	answer_id VARCHAR NOT NULL, 
	person VARCHAR NOT NULL, 
	up BOOLEAN NOT NULL, 
	by_reaction BOOLEAN NOT NULL, 
	voted_at DATETIME NOT NULL, 
	PRIMARY KEY (answer_id, person), 
	FOREIGN KEY(answer_id) REFERENCES answers (id)
);
INSERT INTO "votes" VALUES('2fdb1f06a3d6','UCUSTOMER',0,0,'2026-12-26 20:49:24.990029');
CREATE TABLE webhooks (
	handover_id INTEGER NOT NULL, 
	body JSON NOT NULL, 
	tries INTEGER NOT NULL, 
	error VARCHAR, 
	due_at DATETIME, 
	delivered_at DATETIME, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (handover_id), 
	FOREIGN KEY(handover_id) REFERENCES handovers (id)
);
CREATE TABLE wordings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	text VARCHAR NOT NULL, 
	match_hash VARCHAR NOT NULL, 
	document_id INTEGER NOT NULL, 
	headings JSON NOT NULL, 
	part INTEGER NOT NULL, 
	passage_id INTEGER, 
	answer_id VARCHAR, 
	actor VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	FOREIGN KEY(document_id) REFERENCES documents (id)
);
CREATE INDEX ix_actions_answer_id ON actions (answer_id);
CREATE INDEX ix_conversations_asker ON conversations (asker);
CREATE INDEX ix_conversations_due_at ON conversations (due_at);
CREATE INDEX ix_documents_requester ON documents (requester);
CREATE INDEX ix_documents_scope ON documents (kind, audience, source);
CREATE INDEX ix_recalls_state ON recalls (state);
CREATE INDEX ix_verdicts_answer_id ON verdicts (answer_id);
CREATE INDEX ix_verdicts_version ON verdicts (version);
CREATE INDEX ix_answers_conversation_id ON answers (conversation_id);
CREATE INDEX ix_answers_created_at ON answers (created_at);
CREATE INDEX ix_handovers_answer_id ON handovers (answer_id);
CREATE INDEX ix_handovers_conversation_id ON handovers (conversation_id);
CREATE INDEX ix_handovers_due_at ON handovers (due_at);
CREATE INDEX ix_handovers_state ON handovers (state);
CREATE INDEX ix_messages_author ON messages (author);
CREATE INDEX ix_messages_conversation_id ON messages (conversation_id);
CREATE INDEX ix_passages_document_id ON passages (document_id);
CREATE INDEX ix_passages_match_hash ON passages (match_hash);
CREATE INDEX ix_citations_document ON citations (source, document, locale);
CREATE INDEX ix_deliveries_answer_id ON deliveries (answer_id);
CREATE INDEX ix_deliveries_due_at ON deliveries (due_at);
CREATE INDEX ix_deliveries_follows ON deliveries (follows);
CREATE INDEX ix_deliveries_message_id ON deliveries (message_id);
CREATE INDEX ix_deliveries_queue ON deliveries (queue);
CREATE INDEX ix_deliveries_repeats ON deliveries (repeats);
CREATE INDEX ix_deliveries_tag ON deliveries (tag);
CREATE INDEX ix_drafts_state ON drafts (state);
CREATE INDEX ix_quote_checks_recall_id ON quote_checks (recall_id);
CREATE INDEX ix_webhooks_due_at ON webhooks (due_at);
CREATE INDEX ix_wordings_answer_id ON wordings (answer_id);
CREATE INDEX ix_wordings_document_id ON wordings (document_id);
CREATE INDEX ix_wordings_match_hash ON wordings (match_hash);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',6);
INSERT INTO "sqlite_sequence" VALUES('changes',9);
INSERT INTO "sqlite_sequence" VALUES('passages',16);
INSERT INTO "sqlite_sequence" VALUES('conversations',4);
INSERT INTO "sqlite_sequence" VALUES('messages',4);
INSERT INTO "sqlite_sequence" VALUES('deliveries',3);
INSERT INTO "sqlite_sequence" VALUES('verdicts',1);
INSERT INTO "sqlite_sequence" VALUES('actions',3);
INSERT INTO "sqlite_sequence" VALUES('recalls',1);
INSERT INTO "sqlite_sequence" VALUES('handovers',1);
COMMIT;
