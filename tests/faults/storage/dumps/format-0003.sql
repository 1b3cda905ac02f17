BEGIN TRANSACTION;
CREATE TABLE adjudications (
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	value TEXT NOT NULL, 
	note BLOB, 
	actor TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_adjudications PRIMARY KEY (sample_pk, position, question), 
	CONSTRAINT fk_adjudications_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE
);
INSERT INTO "adjudications" VALUES(1,4,'reason','"price"',NULL,'admin','2027-01-04 14:41:45.559499');
CREATE TABLE admin_tokens (
	token_hash TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_admin_tokens PRIMARY KEY (token_hash)
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE amendments (
	pk INTEGER NOT NULL, 
	project_pk INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	rows TEXT NOT NULL, 
	CONSTRAINT pk_amendments PRIMARY KEY (pk), 
	CONSTRAINT fk_amendments_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
CREATE TABLE answers (
	pk INTEGER NOT NULL, 
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	coder_pk INTEGER NOT NULL, 
	assignment TEXT NOT NULL, 
	given TEXT NOT NULL, 
	skipped BOOLEAN NOT NULL, 
	note BLOB, 
	flagged BOOLEAN NOT NULL, 
	seconds DOUBLE, 
	at DATETIME NOT NULL, not_an_answer TEXT DEFAULT '[]' NOT NULL, swapped BOOLEAN, 
	CONSTRAINT pk_answers PRIMARY KEY (pk), 
	CONSTRAINT fk_answers_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_answers_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1,1,0,1,'870198b53a3fd96bd7ca83d7','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.527454','[]',NULL);
INSERT INTO "answers" VALUES(2,1,1,1,'fbf2baf25890d1d7c5f44d8f','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.559995','[]',NULL);
INSERT INTO "answers" VALUES(3,1,2,1,'85ba5a2a8d42bd7990ce1c74','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.578401','[]',NULL);
INSERT INTO "answers" VALUES(4,1,3,1,'836d08c7c1d6f12f7bc89917','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.590394','[]',NULL);
INSERT INTO "answers" VALUES(5,1,4,1,'910eea8cfd9ea2ab90ac8d20','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.605867','[]',NULL);
INSERT INTO "answers" VALUES(6,1,5,1,'ee0579402b3bc696f0081c8e','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.622804','[]',NULL);
INSERT INTO "answers" VALUES(7,1,6,1,'c6f461a3ef30b02bf60f6003','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.643146','[]',NULL);
INSERT INTO "answers" VALUES(8,1,7,1,'1d966e3357734bd7de172bba','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.659344','[]',NULL);
INSERT INTO "answers" VALUES(9,1,8,1,'2ea931c6936aab155a24a82c','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.673409','[]',NULL);
INSERT INTO "answers" VALUES(10,1,9,1,'cec14d559130a0a8b33d52f9','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.692168','[]',NULL);
INSERT INTO "answers" VALUES(11,1,2,2,'a2de2f00be0b470ecd01bf2b','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.716182','[]',NULL);
INSERT INTO "answers" VALUES(12,1,4,2,'a283a021128aa3d9e3eb2826','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.731659','[]',NULL);
INSERT INTO "answers" VALUES(13,1,5,2,'4bfe40ac4f57e99a57e3207f','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.753817','[]',NULL);
INSERT INTO "answers" VALUES(14,1,7,2,'7f07aed8675075b23a54ff53','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.770566','[]',NULL);
INSERT INTO "answers" VALUES(15,1,8,2,'30d926303db2c6de34cdeb39','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.786237','[]',NULL);
INSERT INTO "answers" VALUES(16,1,9,2,'0c6d179782660f1de1138859','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:44.805898','[]',NULL);
INSERT INTO "answers" VALUES(17,2,0,1,'d4c540ed29aa0c19e08fef3c','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.106923','[]',NULL);
INSERT INTO "answers" VALUES(18,2,1,1,'3e8f1ae3e91da81378e9b53f','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.130548','[]',NULL);
INSERT INTO "answers" VALUES(19,2,2,1,'714aa513331f2d6425dc9fc1','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.146594','[]',NULL);
INSERT INTO "answers" VALUES(20,2,3,1,'fc2c8f0297a922d33d53461e','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.171249','[]',NULL);
INSERT INTO "answers" VALUES(21,2,4,1,'21588e95010045d6ac345607','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.188393','[]',NULL);
INSERT INTO "answers" VALUES(22,2,5,1,'0554a665eac39c374636b7fa','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.207351','[]',NULL);
INSERT INTO "answers" VALUES(23,2,1,2,'0879deaf4dc90c92d1306440','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.234781','[]',NULL);
INSERT INTO "answers" VALUES(24,2,4,2,'f765aeeef55ca92f0af00b07','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.252091','[]',NULL);
INSERT INTO "answers" VALUES(25,2,5,2,'6b1cb8ea62fe505ae8898657','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.280918','[]',NULL);
INSERT INTO "answers" VALUES(26,2,6,2,'799716dafe92cf2fe85d5a09','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.294210','[]',NULL);
INSERT INTO "answers" VALUES(27,2,7,2,'52732d02d4da18a76d8ed14b','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.317679','[]',NULL);
INSERT INTO "answers" VALUES(28,2,8,2,'1c4fabbe75ab2564888f4084','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-04 14:41:45.336324','[]',NULL);
CREATE TABLE assignments (
	pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	project_pk INTEGER NOT NULL, 
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	coder_pk INTEGER, 
	held_until DATETIME, 
	frozen BOOLEAN NOT NULL, 
	CONSTRAINT pk_assignments PRIMARY KEY (pk), 
	CONSTRAINT fk_assignments_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE, 
	CONSTRAINT uq_assignments_sample_pk_position_coder_pk UNIQUE (sample_pk, position, coder_pk)
);
INSERT INTO "assignments" VALUES(1,'870198b53a3fd96bd7ca83d7',1,1,0,17,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(2,'fbf2baf25890d1d7c5f44d8f',1,1,1,16,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(3,'85ba5a2a8d42bd7990ce1c74',1,1,2,4,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(4,'a2de2f00be0b470ecd01bf2b',1,1,2,4,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(5,'836d08c7c1d6f12f7bc89917',1,1,3,1,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(6,'910eea8cfd9ea2ab90ac8d20',1,1,4,13,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(7,'a283a021128aa3d9e3eb2826',1,1,4,13,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(8,'ee0579402b3bc696f0081c8e',1,1,5,8,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(9,'4bfe40ac4f57e99a57e3207f',1,1,5,8,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(10,'c6f461a3ef30b02bf60f6003',1,1,6,22,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(11,'1d966e3357734bd7de172bba',1,1,7,21,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(12,'7f07aed8675075b23a54ff53',1,1,7,21,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(13,'2ea931c6936aab155a24a82c',1,1,8,3,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(14,'30d926303db2c6de34cdeb39',1,1,8,3,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(15,'cec14d559130a0a8b33d52f9',1,1,9,23,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(16,'0c6d179782660f1de1138859',1,1,9,23,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(17,'d4c540ed29aa0c19e08fef3c',1,2,0,10,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(18,'3e8f1ae3e91da81378e9b53f',1,2,1,12,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(19,'0879deaf4dc90c92d1306440',1,2,1,12,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(20,'714aa513331f2d6425dc9fc1',1,2,2,20,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(21,'fc2c8f0297a922d33d53461e',1,2,3,15,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(22,'21588e95010045d6ac345607',1,2,4,14,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(23,'f765aeeef55ca92f0af00b07',1,2,4,14,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(24,'0554a665eac39c374636b7fa',1,2,5,9,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(25,'6b1cb8ea62fe505ae8898657',1,2,5,9,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(26,'799716dafe92cf2fe85d5a09',1,2,6,7,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(27,'4827f23f8fefd2c1d67cc8a5',1,2,6,7,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(28,'52732d02d4da18a76d8ed14b',1,2,7,18,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(29,'c6f765e968e71ae5a6975f90',1,2,7,18,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(30,'1c4fabbe75ab2564888f4084',1,2,8,6,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(31,'32083d63db7448ce168a783c',1,2,8,6,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(32,'4df71636a33028c61bead0c2',1,2,9,5,'free',NULL,NULL,0);
CREATE TABLE audit_log (
	pk INTEGER NOT NULL, 
	project_pk INTEGER NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	at DATETIME NOT NULL, after_answer INTEGER DEFAULT '0' NOT NULL, shown TEXT, 
	CONSTRAINT pk_audit_log PRIMARY KEY (pk), 
	CONSTRAINT fk_audit_log_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "audit_log" VALUES(1,1,'admin','practice_changed','{"items":1}','2027-01-04 14:41:44.230456',0,NULL);
INSERT INTO "audit_log" VALUES(2,1,'admin','token_issued','{"member":"coder-1","role":"coder","is_lead":false}','2027-01-04 14:41:44.261017',0,NULL);
INSERT INTO "audit_log" VALUES(3,1,'admin','token_issued','{"member":"coder-2","role":"coder","is_lead":false}','2027-01-04 14:41:44.271772',0,NULL);
INSERT INTO "audit_log" VALUES(4,1,'admin','drawn','{"sample":"done","run":"run-1","size":10,"seed":1,"reviewed":0}','2027-01-04 14:41:44.441165',0,NULL);
INSERT INTO "audit_log" VALUES(5,1,'admin','drawn','{"sample":"s","run":"run-1","size":10,"seed":1,"reviewed":0}','2027-01-04 14:41:45.073509',16,NULL);
INSERT INTO "audit_log" VALUES(6,1,'admin','opened_for_review','{"sample":"done","items":3}','2027-01-04 14:41:45.530136',28,NULL);
INSERT INTO "audit_log" VALUES(7,1,'admin','adjudicated','{"sample":"done","item":"i13","question":"reason"}','2027-01-04 14:41:45.561860',28,NULL);
INSERT INTO "audit_log" VALUES(8,1,'admin','closed','{"sample":"done","unanswered":0}','2027-01-04 14:41:45.618096',28,NULL);
INSERT INTO "audit_log" VALUES(9,1,'admin','finding_kept','{"finding":1,"title":"Shares of the answers to reason"}','2027-01-04 14:41:45.696152',28,NULL);
INSERT INTO "audit_log" VALUES(10,1,'admin','items_withdrawn','{"batch":5,"items":1,"samples":{},"reason":""}','2027-01-04 14:41:46.138372',28,NULL);
CREATE TABLE codeframes (
	project_pk INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	questions TEXT NOT NULL, 
	mapping TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_codeframes PRIMARY KEY (project_pk, version), 
	CONSTRAINT fk_codeframes_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "codeframes" VALUES(1,1,'[{"id":"reason","prompt":"Which reason?","kind":"single","codes":[{"id":"price","label":"price","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"service","label":"service","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"other","label":"other","definition":null,"examples":[],"parent":null,"exclusive":false}],"minimum":null,"maximum":null,"text":null,"pair":null},{"id":"tone","prompt":"Which tone?","kind":"ordinal","codes":[{"id":"low","label":"low","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"mid","label":"mid","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"high","label":"high","definition":null,"examples":[],"parent":null,"exclusive":false}],"minimum":null,"maximum":null,"text":null,"pair":null},{"id":"topics","prompt":"Which topics?","kind":"multiple","codes":[{"id":"fees","label":"fees","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"staff","label":"staff","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"app","label":"app","definition":null,"examples":[],"parent":null,"exclusive":false}],"minimum":null,"maximum":null,"text":null,"pair":null}]','{}','2027-01-04 14:41:43.967152');
CREATE TABLE findings (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	request BLOB NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_findings_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "findings" VALUES(1,1,X'7B2273616D706C65223A22646F6E65222C22736861726573223A7B227175657374696F6E223A22726561736F6E227D7D','2027-01-04 14:41:45.693904');
CREATE TABLE instructions (
	project_pk INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	text BLOB NOT NULL, 
	created_at DATETIME, 
	CONSTRAINT pk_instructions PRIMARY KEY (project_pk, version), 
	CONSTRAINT fk_instructions_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "instructions" VALUES(1,1,X'','2027-01-04 14:41:43.967912');
CREATE TABLE item_ids (
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	CONSTRAINT pk_item_ids PRIMARY KEY (project_pk, id), 
	CONSTRAINT fk_item_ids_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "item_ids" VALUES(1,'007',0);
INSERT INTO "item_ids" VALUES(1,'i1',1);
INSERT INTO "item_ids" VALUES(1,'i10',10);
INSERT INTO "item_ids" VALUES(1,'i11',11);
INSERT INTO "item_ids" VALUES(1,'i12',12);
INSERT INTO "item_ids" VALUES(1,'i13',13);
INSERT INTO "item_ids" VALUES(1,'i14',14);
INSERT INTO "item_ids" VALUES(1,'i15',15);
INSERT INTO "item_ids" VALUES(1,'i16',16);
INSERT INTO "item_ids" VALUES(1,'i17',17);
INSERT INTO "item_ids" VALUES(1,'i18',18);
INSERT INTO "item_ids" VALUES(1,'i19',19);
INSERT INTO "item_ids" VALUES(1,'i2',2);
INSERT INTO "item_ids" VALUES(1,'i20',20);
INSERT INTO "item_ids" VALUES(1,'i21',21);
INSERT INTO "item_ids" VALUES(1,'i22',22);
INSERT INTO "item_ids" VALUES(1,'i23',23);
INSERT INTO "item_ids" VALUES(1,'i3',3);
INSERT INTO "item_ids" VALUES(1,'i4',4);
INSERT INTO "item_ids" VALUES(1,'i5',5);
INSERT INTO "item_ids" VALUES(1,'i6',6);
INSERT INTO "item_ids" VALUES(1,'i7',7);
INSERT INTO "item_ids" VALUES(1,'i8',8);
INSERT INTO "item_ids" VALUES(1,'i9',9);
INSERT INTO "item_ids" VALUES(1,'mistake',24);
CREATE TABLE item_imports (
	project_pk INTEGER NOT NULL, 
	id INTEGER NOT NULL, 
	first INTEGER NOT NULL, 
	items INTEGER NOT NULL, 
	source BLOB, 
	created_at DATETIME, 
	CONSTRAINT pk_item_imports PRIMARY KEY (project_pk, id), 
	CONSTRAINT fk_item_imports_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "item_imports" VALUES(1,1,0,24,NULL,'2027-01-04 14:41:44.047675');
INSERT INTO "item_imports" VALUES(1,4,24,1,X'66696C652E637376','2027-01-04 14:41:46.074452');
CREATE TABLE items (
	project_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	text BLOB NOT NULL, 
	context TEXT NOT NULL, 
	meta TEXT NOT NULL, texts TEXT DEFAULT '{}' NOT NULL, 
	CONSTRAINT pk_items PRIMARY KEY (project_pk, number), 
	CONSTRAINT fk_items_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "items" VALUES(1,0,'007',X'54726F7020636865722C20636166C3A9200020E5A4AAE8B4B5E4BA86','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,1,'i1',X'546578742031','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,2,'i2',X'546578742032','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,3,'i3',X'546578742033','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,4,'i4',X'546578742034','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,5,'i5',X'546578742035','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,6,'i6',X'546578742036','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,7,'i7',X'546578742037','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,8,'i8',X'546578742038','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,9,'i9',X'546578742039','{}','{"wave":0}','{}');
INSERT INTO "items" VALUES(1,10,'i10',X'54657874203130','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,11,'i11',X'54657874203131','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,12,'i12',X'54657874203132','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,13,'i13',X'54657874203133','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,14,'i14',X'54657874203134','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,15,'i15',X'54657874203135','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,16,'i16',X'54657874203136','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,17,'i17',X'54657874203137','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,18,'i18',X'54657874203138','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,19,'i19',X'54657874203139','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,20,'i20',X'54657874203230','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,21,'i21',X'54657874203231','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,22,'i22',X'54657874203232','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,23,'i23',X'54657874203233','{}','{"wave":1}','{}');
INSERT INTO "items" VALUES(1,24,'mistake',X'5468652077726F6E672066696C65','{}','{}','{}');
CREATE TABLE labels (
	run_pk INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	value TEXT, 
	raw BLOB, 
	confidence DOUBLE, 
	rationale BLOB, 
	batch INTEGER NOT NULL, 
	CONSTRAINT pk_labels PRIMARY KEY (run_pk, item, question), 
	CONSTRAINT fk_labels_run_pk FOREIGN KEY(run_pk) REFERENCES runs (pk) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "labels" VALUES(1,0,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,0,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,0,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,1,'reason',NULL,X'6E6F2069646561',NULL,NULL,2);
INSERT INTO "labels" VALUES(1,1,'tone',NULL,NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,1,'topics','[]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,2,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,2,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,2,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,3,'reason','"price"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,3,'tone','"low"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,3,'topics','["fees","staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,4,'reason','"price"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,4,'tone','"low"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,4,'topics','["fees","staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,5,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,5,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,5,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,6,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,6,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,6,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,7,'reason','"price"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,7,'tone','"low"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,7,'topics','["fees","staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,8,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,8,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,8,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,9,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,9,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,9,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,10,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,10,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,10,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,11,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,11,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,11,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,12,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,12,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,12,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,13,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,13,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,13,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,14,'reason','"price"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,14,'tone','"low"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,14,'topics','["fees","staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,15,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,15,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,15,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,16,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,16,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,16,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,17,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,17,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,17,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,18,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,18,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,18,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,19,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,19,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,19,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,20,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,20,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,20,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,21,'reason','"service"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,21,'tone','"mid"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,21,'topics','["staff","app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,22,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,22,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,22,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,23,'reason','"other"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,23,'tone','"high"',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(1,23,'topics','["app"]',NULL,NULL,NULL,2);
INSERT INTO "labels" VALUES(2,0,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,0,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,0,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,1,'reason',NULL,X'6E6F2069646561',NULL,NULL,3);
INSERT INTO "labels" VALUES(2,1,'tone',NULL,NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,1,'topics','[]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,2,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,2,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,2,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,3,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,3,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,3,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,4,'reason','"price"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,4,'tone','"low"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,4,'topics','["fees","staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,5,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,5,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,5,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,6,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,6,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,6,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,7,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,7,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,7,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,8,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,8,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,8,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,9,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,9,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,9,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,10,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,10,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,10,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,11,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,11,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,11,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,12,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,12,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,12,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,13,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,13,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,13,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,14,'reason','"price"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,14,'tone','"low"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,14,'topics','["fees","staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,15,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,15,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,15,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,16,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,16,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,16,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,17,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,17,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,17,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,18,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,18,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,18,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,19,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,19,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,19,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,20,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,20,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,20,'topics','["app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,21,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,21,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,21,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,22,'reason','"service"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,22,'tone','"mid"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,22,'topics','["staff","app"]',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,23,'reason','"other"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,23,'tone','"high"',NULL,NULL,NULL,3);
INSERT INTO "labels" VALUES(2,23,'topics','["app"]',NULL,NULL,NULL,3);
CREATE TABLE last_uploads (
	project_pk INTEGER NOT NULL, 
	columns BLOB NOT NULL, 
	CONSTRAINT pk_last_uploads PRIMARY KEY (project_pk), 
	CONSTRAINT fk_last_uploads_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "last_uploads" VALUES(1,X'7B2269645F636F6C756D6E223A226964222C22746578745F636F6C756D6E73223A5B2274657874225D7D');
CREATE TABLE looks (
	sample_pk INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	track TEXT NOT NULL, 
	exclusions INTEGER NOT NULL, 
	items INTEGER NOT NULL, 
	result TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_looks PRIMARY KEY (sample_pk, question, track, exclusions, items), 
	CONSTRAINT fk_looks_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "looks" VALUES(1,'reason','threshold',0,10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":0.7,"value":0.603001876173,"low":0.137535303188,"high":0.88349549233,"confidence":0.96,"low_at_worst":null,"items":10,"n":10,"reason":"At 10 items, Cohen''s kappa is 0.603 (96.0% interval 0.138 to 0.883), which could be on either side of the threshold of 0.7."}','2027-01-04 14:41:44.989157');
INSERT INTO "looks" VALUES(1,'reason','human_level',0,10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":-0.1,"value":0.304940304498,"low":-0.249223130211,"high":0.777179599005,"confidence":0.96,"low_at_worst":null,"items":10,"n":6,"reason":"At 10 items, the gap in Cohen''s kappa to the human benchmark is 0.305 (96.0% interval -0.249 to 0.777), which could be on either side of the allowed -0.1."}','2027-01-04 14:41:44.991274');
CREATE TABLE members (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	token_hash TEXT, 
	is_lead BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, excluded BLOB, 
	CONSTRAINT fk_members_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_members_project_pk_id UNIQUE (project_pk, id), 
	CONSTRAINT uq_members_token_hash UNIQUE (token_hash)
);
INSERT INTO "members" VALUES(1,1,'coder-1','coder','fbbfd2ebb86da2bb21cfe5dbf8ab0fea8391408c6b7bcbb2cc7eb3c2e79cce01',0,'2027-01-04 14:41:44.259268',NULL);
INSERT INTO "members" VALUES(2,1,'coder-2','coder','c26d42f9742ab886a7c8ab845f61b3bca6770df19b5ae027198e37279168e050',0,'2027-01-04 14:41:44.271232',NULL);
CREATE TABLE practice_answers (
	practice_pk INTEGER NOT NULL, 
	coder_pk INTEGER NOT NULL, 
	given TEXT NOT NULL, 
	CONSTRAINT pk_practice_answers PRIMARY KEY (practice_pk, coder_pk), 
	CONSTRAINT fk_practice_answers_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_practice_answers_practice_pk FOREIGN KEY(practice_pk) REFERENCES practice_items (pk) ON DELETE CASCADE
);
INSERT INTO "practice_answers" VALUES(1,1,'{"reason":"service","tone":"mid","topics":["staff","app"]}');
CREATE TABLE practice_items (
	pk INTEGER NOT NULL, 
	project_pk INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	codeframe_version INTEGER NOT NULL, 
	expected TEXT NOT NULL, 
	feedback BLOB NOT NULL, 
	CONSTRAINT pk_practice_items PRIMARY KEY (pk), 
	CONSTRAINT fk_practice_items_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_practice_items_project_pk_item UNIQUE (project_pk, item)
);
INSERT INTO "practice_items" VALUES(1,1,2,0,1,'{"reason":"other","tone":"high","topics":["app"]}',X'');
CREATE TABLE projects (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	name BLOB NOT NULL, 
	instructions BLOB NOT NULL, 
	request_digest TEXT NOT NULL, 
	codeframe_version INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	item_count INTEGER NOT NULL, 
	batches_started INTEGER NOT NULL, 
	batches_done INTEGER NOT NULL, 
	context_columns TEXT NOT NULL, 
	meta_columns TEXT NOT NULL, 
	hidden_context TEXT NOT NULL, 
	shown_meta TEXT NOT NULL, 
	practice_history TEXT NOT NULL, 
	created_at DATETIME NOT NULL, instructions_version INTEGER DEFAULT '1' NOT NULL, edition INTEGER DEFAULT '0' NOT NULL, format TEXT DEFAULT 'plain' NOT NULL, cluster BLOB, withdrawn_count INTEGER DEFAULT '0' NOT NULL, text_columns TEXT DEFAULT '[]' NOT NULL, 
	CONSTRAINT uq_projects_id UNIQUE (id)
);
INSERT INTO "projects" VALUES(1,'kept',X'5374756479206B657074',X'','163c97ce056998302a5f4b34be580433dd9d334c9da1302342dcceaf5ecd19bb',1,16,25,5,5,'[]','["wave"]','[]','[]','[2]','2027-01-04 14:41:43.965209',1,1,'plain',NULL,1,'[]');
CREATE TABLE queue_cursors (
	sample_pk INTEGER NOT NULL, 
	coder_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, answered INTEGER DEFAULT '0' NOT NULL, skipped INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_queue_cursors PRIMARY KEY (sample_pk, coder_pk), 
	CONSTRAINT fk_queue_cursors_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_queue_cursors_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "queue_cursors" VALUES(1,1,10,10,0);
INSERT INTO "queue_cursors" VALUES(1,2,10,6,0);
INSERT INTO "queue_cursors" VALUES(2,1,0,6,0);
INSERT INTO "queue_cursors" VALUES(2,2,0,6,0);
CREATE TABLE reserves (
	sample_pk INTEGER NOT NULL, 
	part INTEGER NOT NULL, 
	stratum INTEGER NOT NULL, 
	items BLOB NOT NULL, 
	weights BLOB, 
	CONSTRAINT pk_reserves PRIMARY KEY (sample_pk, part), 
	CONSTRAINT fk_reserves_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "reserves" VALUES(1,0,0,X'0E00000007000000',NULL);
INSERT INTO "reserves" VALUES(1,1,1,X'120000000500000009000000000000000A0000000F00000013000000',NULL);
INSERT INTO "reserves" VALUES(1,2,2,X'0C0000000B0000000600000014000000',NULL);
INSERT INTO "reserves" VALUES(2,0,1,X'0000000013000000',X'489224499224F93F489224499224F93F');
INSERT INTO "reserves" VALUES(2,1,2,X'0B000000',X'FFFFFFFFFFFFFB3F');
INSERT INTO "reserves" VALUES(2,2,-1,X'0300000004000000080000000D0000001000000011000000150000001600000017000000',X'000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
CREATE TABLE runs (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	model BLOB NOT NULL, 
	provider BLOB, 
	prompt BLOB, 
	parameters TEXT NOT NULL, 
	codeframe_version INTEGER NOT NULL, 
	submitter_pk INTEGER, 
	batch INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, date DATE, scored BOOLEAN DEFAULT 0 NOT NULL, mappings TEXT DEFAULT '{}' NOT NULL, 
	CONSTRAINT fk_runs_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_submitter_pk FOREIGN KEY(submitter_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_runs_project_pk_id UNIQUE (project_pk, id)
);
INSERT INTO "runs" VALUES(1,1,'run-1',X'6D6F64656C2D31',NULL,NULL,'{}',1,NULL,1,'2027-01-04 14:41:44.092628',NULL,1,'{}');
INSERT INTO "runs" VALUES(2,1,'run-2',X'6D6F64656C2D31',NULL,NULL,'{}',1,NULL,2,'2027-01-04 14:41:44.179471',NULL,0,'{}');
CREATE TABLE sample_items (
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	stratum INTEGER NOT NULL, 
	coders INTEGER NOT NULL, weight DOUBLE DEFAULT '1' NOT NULL, unasked TEXT, 
	CONSTRAINT pk_sample_items PRIMARY KEY (sample_pk, position), 
	CONSTRAINT fk_sample_items_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_sample_items_sample_pk_item UNIQUE (sample_pk, item)
);
INSERT INTO "sample_items" VALUES(1,0,17,1,1,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,1,16,1,1,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,2,4,0,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,3,1,3,1,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,4,13,1,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,5,8,2,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,6,22,2,1,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,7,21,1,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,8,3,0,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(1,9,23,2,2,1.0,NULL);
INSERT INTO "sample_items" VALUES(2,0,10,1,1,1.5714285714285711748e+00,NULL);
INSERT INTO "sample_items" VALUES(2,1,12,2,2,1.74999999999999977795e+00,NULL);
INSERT INTO "sample_items" VALUES(2,2,20,2,1,1.74999999999999977795e+00,NULL);
INSERT INTO "sample_items" VALUES(2,3,15,1,1,1.5714285714285711748e+00,NULL);
INSERT INTO "sample_items" VALUES(2,4,14,0,2,1.99999999999999977795e+00,NULL);
INSERT INTO "sample_items" VALUES(2,5,9,1,2,1.5714285714285711748e+00,NULL);
INSERT INTO "sample_items" VALUES(2,6,7,0,2,1.99999999999999977795e+00,NULL);
INSERT INTO "sample_items" VALUES(2,7,18,1,2,1.5714285714285711748e+00,NULL);
INSERT INTO "sample_items" VALUES(2,8,6,2,2,1.74999999999999977795e+00,NULL);
INSERT INTO "sample_items" VALUES(2,9,5,1,1,1.5714285714285711748e+00,NULL);
CREATE TABLE samples (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	request TEXT NOT NULL, 
	run TEXT, 
	method TEXT NOT NULL, 
	question TEXT NOT NULL, 
	codeframe_version INTEGER NOT NULL, 
	seed INTEGER NOT NULL, 
	threshold DOUBLE NOT NULL, 
	margin DOUBLE NOT NULL, 
	coders_per_item INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	double_coded INTEGER NOT NULL, 
	planned_answers INTEGER NOT NULL, 
	population INTEGER NOT NULL, 
	project_items INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	unlabelled INTEGER NOT NULL, 
	overlap INTEGER NOT NULL, 
	looks TEXT NOT NULL, 
	top_ups TEXT NOT NULL, 
	notes TEXT NOT NULL, 
	imported BOOLEAN NOT NULL, 
	closed_at DATETIME, 
	created_at DATETIME NOT NULL, questions TEXT DEFAULT '[]' NOT NULL, subset TEXT DEFAULT '{}' NOT NULL, stratify_by BLOB, instructions_version INTEGER, columns_shown TEXT, cluster BLOB, goal TEXT DEFAULT 'threshold' NOT NULL, practice INTEGER DEFAULT '0' NOT NULL, unrepresented INTEGER DEFAULT '0' NOT NULL, seen INTEGER DEFAULT '0' NOT NULL, representative BOOLEAN DEFAULT 1 NOT NULL, withdrawn_at DATETIME, 
	CONSTRAINT fk_samples_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_samples_project_pk_id UNIQUE (project_pk, id)
);
INSERT INTO "samples" VALUES(1,1,'done','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"done","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,23,24,3,0,0,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','["With 6 double-coded, not every stratum can have two such items, so the 3 smallest share one draw of them."]',0,'2027-01-04 14:41:45.616725','2027-01-04 14:41:44.407450','["reason","tone","topics"]','{}',NULL,1,'[]',NULL,'threshold',1,0,0,1,NULL);
INSERT INTO "samples" VALUES(2,1,'s','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"s","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,22,24,3,0,0,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','[]',0,NULL,'2027-01-04 14:41:45.055574','["reason","tone","topics"]','{}',NULL,1,'[]',NULL,'threshold',1,1,9,1,NULL);
CREATE TABLE servings (
	coder_pk INTEGER NOT NULL, 
	assignment TEXT NOT NULL, 
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	device TEXT, 
	sequence INTEGER, 
	given_at DATETIME, 
	CONSTRAINT pk_servings PRIMARY KEY (coder_pk, assignment), 
	CONSTRAINT fk_servings_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_servings_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE
);
INSERT INTO "servings" VALUES(1,'870198b53a3fd96bd7ca83d7',1,0,17,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'fbf2baf25890d1d7c5f44d8f',1,1,16,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'85ba5a2a8d42bd7990ce1c74',1,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'836d08c7c1d6f12f7bc89917',1,3,1,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'910eea8cfd9ea2ab90ac8d20',1,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'ee0579402b3bc696f0081c8e',1,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'c6f461a3ef30b02bf60f6003',1,6,22,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'1d966e3357734bd7de172bba',1,7,21,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'2ea931c6936aab155a24a82c',1,8,3,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'cec14d559130a0a8b33d52f9',1,9,23,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'a2de2f00be0b470ecd01bf2b',1,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'a283a021128aa3d9e3eb2826',1,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'4bfe40ac4f57e99a57e3207f',1,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'7f07aed8675075b23a54ff53',1,7,21,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'30d926303db2c6de34cdeb39',1,8,3,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'0c6d179782660f1de1138859',1,9,23,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'d4c540ed29aa0c19e08fef3c',2,0,10,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'3e8f1ae3e91da81378e9b53f',2,1,12,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'714aa513331f2d6425dc9fc1',2,2,20,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'fc2c8f0297a922d33d53461e',2,3,15,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'21588e95010045d6ac345607',2,4,14,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'0554a665eac39c374636b7fa',2,5,9,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'0879deaf4dc90c92d1306440',2,1,12,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'f765aeeef55ca92f0af00b07',2,4,14,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'6b1cb8ea62fe505ae8898657',2,5,9,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'799716dafe92cf2fe85d5a09',2,6,7,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'52732d02d4da18a76d8ed14b',2,7,18,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'1c4fabbe75ab2564888f4084',2,8,6,NULL,NULL,NULL);
CREATE TABLE strata (
	sample_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	codes TEXT NOT NULL, 
	population INTEGER NOT NULL, 
	pool INTEGER NOT NULL, 
	unasked TEXT DEFAULT '{}' NOT NULL, 
	CONSTRAINT pk_strata PRIMARY KEY (sample_pk, number), 
	CONSTRAINT fk_strata_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "strata" VALUES(1,0,'price','["price"]',4,1,'{}');
INSERT INTO "strata" VALUES(1,1,'service','["service"]',11,0,'{}');
INSERT INTO "strata" VALUES(1,2,'other','["other"]',7,1,'{}');
INSERT INTO "strata" VALUES(1,3,'(invalid)','[]',1,1,'{}');
INSERT INTO "strata" VALUES(2,0,'price','["price"]',4,0,'{}');
INSERT INTO "strata" VALUES(2,1,'service','["service"]',11,1,'{}');
INSERT INTO "strata" VALUES(2,2,'other','["other"]',7,2,'{}');
CREATE TABLE withdrawn_items (
	project_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	erased BOOLEAN NOT NULL, 
	CONSTRAINT pk_withdrawn_items PRIMARY KEY (project_pk, number), 
	CONSTRAINT fk_withdrawn_items_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "withdrawn_items" VALUES(1,24,5,0);
CREATE INDEX ix_audit_log_project_pk_pk ON audit_log (project_pk, pk);
CREATE INDEX ix_answers_coder_pk_pk ON answers (coder_pk, pk);
CREATE INDEX ix_answers_sample_pk_position_coder_pk_pk ON answers (sample_pk, position, coder_pk, pk);
CREATE INDEX ix_assignments_coder_pk_state_sample_pk ON assignments (coder_pk, state, sample_pk);
CREATE INDEX ix_servings_sample_pk_position ON servings (sample_pk, position);
CREATE TRIGGER audit_log_refuse_delete BEFORE DELETE ON audit_log FOR EACH ROW WHEN EXISTS (SELECT 1 FROM projects WHERE pk = OLD.project_pk) BEGIN SELECT RAISE(ABORT, 'audit_log is append-only'); END;
CREATE TRIGGER answers_refuse_update BEFORE UPDATE ON answers FOR EACH ROW WHEN 1 = 1 BEGIN SELECT RAISE(ABORT, 'answers is append-only'); END;
CREATE INDEX ix_answers_sample_pk_pk ON answers (sample_pk, pk);
CREATE INDEX ix_servings_coder_pk_item ON servings (coder_pk, item);
CREATE INDEX ix_assignments_project_pk ON assignments (project_pk);
CREATE INDEX ix_assignments_sample_pk_state_position ON assignments (sample_pk, state, position);
CREATE TRIGGER audit_log_refuse_update BEFORE UPDATE ON audit_log FOR EACH ROW WHEN 1 = 1 BEGIN SELECT RAISE(ABORT, 'audit_log is append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('projects',1);
INSERT INTO "sqlite_sequence" VALUES('runs',2);
INSERT INTO "sqlite_sequence" VALUES('members',2);
INSERT INTO "sqlite_sequence" VALUES('samples',2);
INSERT INTO "sqlite_sequence" VALUES('findings',1);
COMMIT;
