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
INSERT INTO "adjudications" VALUES(1,4,'reason','"price"',NULL,'admin','2027-01-02 14:42:09.800490');
CREATE TABLE admin_tokens (
	token_hash TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_admin_tokens PRIMARY KEY (token_hash)
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
	at DATETIME NOT NULL, 
	CONSTRAINT pk_answers PRIMARY KEY (pk), 
	CONSTRAINT fk_answers_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_answers_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1,1,0,1,'1d513251142fa9e6e92513a7','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.576833');
INSERT INTO "answers" VALUES(2,1,1,1,'a92c3d4dd6eaca550bc73228','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.582531');
INSERT INTO "answers" VALUES(3,1,2,1,'dc3598ab5fa01025ee33cc66','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.587529');
INSERT INTO "answers" VALUES(4,1,3,1,'e133d64bc73388210da8d0aa','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.592445');
INSERT INTO "answers" VALUES(5,1,4,1,'b4551fcd1b5c8ac0f2dd4614','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.597501');
INSERT INTO "answers" VALUES(6,1,5,1,'afbdf760eedfc158b70f9dea','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.602605');
INSERT INTO "answers" VALUES(7,1,6,1,'c5edecb83d14f60e1960449c','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.607495');
INSERT INTO "answers" VALUES(8,1,7,1,'f859d982d3cc6a4970a1888b','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.612377');
INSERT INTO "answers" VALUES(9,1,8,1,'062d1af4cb1cc67d84fc7af5','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.617265');
INSERT INTO "answers" VALUES(10,1,9,1,'d77871baec4945efc9c6adcd','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.622146');
INSERT INTO "answers" VALUES(11,1,2,2,'77fc1bd77a85dc12d57b46c5','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.627153');
INSERT INTO "answers" VALUES(12,1,4,2,'a355508532286df783492088','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.632017');
INSERT INTO "answers" VALUES(13,1,5,2,'e215e2eb658149ed952c6240','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.637098');
INSERT INTO "answers" VALUES(14,1,7,2,'d800a69e6c01363eaa81bc38','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.642028');
INSERT INTO "answers" VALUES(15,1,8,2,'818616ebf919a80597b8bc37','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.646874');
INSERT INTO "answers" VALUES(16,1,9,2,'aafb55d8ed008b09d23dfb0b','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.651842');
INSERT INTO "answers" VALUES(17,2,0,1,'00562e18810b6132c3b8398c','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.705936');
INSERT INTO "answers" VALUES(18,2,1,1,'0610b3f073e7f4b0d2f0582d','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.711018');
INSERT INTO "answers" VALUES(19,2,2,1,'dc61475dc9dba1d0aa7af6bf','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.715984');
INSERT INTO "answers" VALUES(20,2,3,1,'ac12321cd9a63f0136475421','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.720923');
INSERT INTO "answers" VALUES(21,2,4,1,'0a443b94b0e14504a4ceccc4','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.725907');
INSERT INTO "answers" VALUES(22,2,5,1,'afa6171e7be98784b77f4f3c','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.730801');
INSERT INTO "answers" VALUES(23,2,2,2,'4b850e6ed7ccba00c846e90c','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.735793');
INSERT INTO "answers" VALUES(24,2,4,2,'cf35b85b31fda43bd1c64d3f','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.740885');
INSERT INTO "answers" VALUES(25,2,5,2,'8a667dee68f5e0ae5bd5286e','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.745978');
INSERT INTO "answers" VALUES(26,2,6,2,'6a6ef81f065d6436f135efb9','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.750876');
INSERT INTO "answers" VALUES(27,2,7,2,'a2416576eeec631df841449f','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.755810');
INSERT INTO "answers" VALUES(28,2,8,2,'65d5d79e44e6ff77c8709b14','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 14:42:09.760839');
CREATE TABLE assignments (
	pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	project_pk INTEGER NOT NULL, 
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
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
INSERT INTO "assignments" VALUES(1,'1d513251142fa9e6e92513a7',1,1,0,17,1,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(2,'a92c3d4dd6eaca550bc73228',1,1,1,16,2,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(3,'dc3598ab5fa01025ee33cc66',1,1,2,4,3,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(4,'77fc1bd77a85dc12d57b46c5',1,1,2,4,4,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(5,'e133d64bc73388210da8d0aa',1,1,3,1,5,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(6,'b4551fcd1b5c8ac0f2dd4614',1,1,4,13,6,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(7,'a355508532286df783492088',1,1,4,13,7,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(8,'afbdf760eedfc158b70f9dea',1,1,5,8,8,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(9,'e215e2eb658149ed952c6240',1,1,5,8,9,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(10,'c5edecb83d14f60e1960449c',1,1,6,22,10,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(11,'f859d982d3cc6a4970a1888b',1,1,7,21,11,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(12,'d800a69e6c01363eaa81bc38',1,1,7,21,12,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(13,'062d1af4cb1cc67d84fc7af5',1,1,8,3,13,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(14,'818616ebf919a80597b8bc37',1,1,8,3,14,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(15,'d77871baec4945efc9c6adcd',1,1,9,23,15,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(16,'aafb55d8ed008b09d23dfb0b',1,1,9,23,16,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(17,'00562e18810b6132c3b8398c',1,2,0,17,17,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(18,'0610b3f073e7f4b0d2f0582d',1,2,1,16,18,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(19,'dc61475dc9dba1d0aa7af6bf',1,2,2,4,19,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(20,'4b850e6ed7ccba00c846e90c',1,2,2,4,20,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(21,'ac12321cd9a63f0136475421',1,2,3,1,21,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(22,'0a443b94b0e14504a4ceccc4',1,2,4,13,22,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(23,'cf35b85b31fda43bd1c64d3f',1,2,4,13,23,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(24,'afa6171e7be98784b77f4f3c',1,2,5,8,24,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(25,'8a667dee68f5e0ae5bd5286e',1,2,5,8,25,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(26,'6a6ef81f065d6436f135efb9',1,2,6,22,26,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(27,'a2416576eeec631df841449f',1,2,7,21,27,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(28,'5f7092828acc31a470725e19',1,2,7,21,28,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(29,'65d5d79e44e6ff77c8709b14',1,2,8,3,29,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(30,'7a1163a7995f71676fa9c48c',1,2,8,3,30,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(31,'ed8bd0516cafe56df01eb644',1,2,9,23,31,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(32,'eed8c7c443ad749e9074c31a',1,2,9,23,32,'free',NULL,NULL,0);
CREATE TABLE audit_log (
	pk INTEGER NOT NULL, 
	project_pk INTEGER NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_audit_log PRIMARY KEY (pk), 
	CONSTRAINT fk_audit_log_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "audit_log" VALUES(1,1,'admin','token_issued','{"member":"coder-1","role":"coder","is_lead":false}','2027-01-02 14:42:09.392166');
INSERT INTO "audit_log" VALUES(2,1,'admin','token_issued','{"member":"coder-2","role":"coder","is_lead":false}','2027-01-02 14:42:09.397314');
INSERT INTO "audit_log" VALUES(3,1,'admin','drawn','{"sample":"done","run":"run-1","size":10,"seed":1,"reviewed":0}','2027-01-02 14:42:09.551395');
INSERT INTO "audit_log" VALUES(4,1,'admin','drawn','{"sample":"s","run":"run-1","size":10,"seed":1,"reviewed":0}','2027-01-02 14:42:09.696130');
INSERT INTO "audit_log" VALUES(5,1,'admin','opened_for_review','{"sample":"done","items":1}','2027-01-02 14:42:09.792977');
INSERT INTO "audit_log" VALUES(6,1,'admin','adjudicated','{"sample":"done","item":"i13","question":"reason"}','2027-01-02 14:42:09.801066');
INSERT INTO "audit_log" VALUES(7,1,'admin','closed','{"sample":"done","unanswered":0}','2027-01-02 14:42:09.811751');
CREATE TABLE codeframes (
	project_pk INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	questions TEXT NOT NULL, 
	mapping TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_codeframes PRIMARY KEY (project_pk, version), 
	CONSTRAINT fk_codeframes_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "codeframes" VALUES(1,1,'[{"id":"reason","prompt":"Which reason?","kind":"single","codes":[{"id":"price","label":"price","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"service","label":"service","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"other","label":"other","definition":null,"examples":[],"parent":null,"exclusive":false}]},{"id":"tone","prompt":"Which tone?","kind":"ordinal","codes":[{"id":"low","label":"low","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"mid","label":"mid","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"high","label":"high","definition":null,"examples":[],"parent":null,"exclusive":false}]},{"id":"topics","prompt":"Which topics?","kind":"multiple","codes":[{"id":"fees","label":"fees","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"staff","label":"staff","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"app","label":"app","definition":null,"examples":[],"parent":null,"exclusive":false}]}]','{}','2027-01-02 14:42:09.323126');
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
CREATE TABLE items (
	project_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	text BLOB NOT NULL, 
	context TEXT NOT NULL, 
	meta TEXT NOT NULL, 
	CONSTRAINT pk_items PRIMARY KEY (project_pk, number), 
	CONSTRAINT fk_items_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "items" VALUES(1,0,'007',X'54726F7020636865722C20636166C3A9200020E5A4AAE8B4B5E4BA86','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,1,'i1',X'546578742031','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,2,'i2',X'546578742032','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,3,'i3',X'546578742033','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,4,'i4',X'546578742034','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,5,'i5',X'546578742035','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,6,'i6',X'546578742036','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,7,'i7',X'546578742037','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,8,'i8',X'546578742038','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,9,'i9',X'546578742039','{}','{"wave":0}');
INSERT INTO "items" VALUES(1,10,'i10',X'54657874203130','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,11,'i11',X'54657874203131','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,12,'i12',X'54657874203132','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,13,'i13',X'54657874203133','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,14,'i14',X'54657874203134','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,15,'i15',X'54657874203135','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,16,'i16',X'54657874203136','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,17,'i17',X'54657874203137','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,18,'i18',X'54657874203138','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,19,'i19',X'54657874203139','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,20,'i20',X'54657874203230','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,21,'i21',X'54657874203231','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,22,'i22',X'54657874203232','{}','{"wave":1}');
INSERT INTO "items" VALUES(1,23,'i23',X'54657874203233','{}','{"wave":1}');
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
CREATE TABLE looks (
	sample_pk INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	track TEXT NOT NULL, 
	items INTEGER NOT NULL, 
	result TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_looks PRIMARY KEY (sample_pk, question, track, items), 
	CONSTRAINT fk_looks_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "looks" VALUES(1,'reason','threshold',10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":0.7,"value":0.598024316109,"low":0.043326976461,"high":0.923255613076,"confidence":0.96,"low_at_worst":null,"items":10,"n":10,"reason":"At 10 items, Cohen''s kappa is 0.598 (96.0% interval 0.043 to 0.923), which could be on either side of the threshold of 0.7."}','2027-01-02 14:42:09.683819');
INSERT INTO "looks" VALUES(1,'reason','human_level',10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":-0.1,"value":0.304940304498,"low":-0.249223130211,"high":0.777179599005,"confidence":0.96,"low_at_worst":null,"items":10,"n":6,"reason":"At 10 items, the gap in Cohen''s kappa to the human benchmark is 0.305 (96.0% interval -0.249 to 0.777), which could be on either side of the allowed -0.1."}','2027-01-02 14:42:09.684490');
CREATE TABLE members (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	token_hash TEXT, 
	is_lead BOOLEAN NOT NULL, 
	queue_cursor INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_members_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_members_project_pk_id UNIQUE (project_pk, id), 
	CONSTRAINT uq_members_token_hash UNIQUE (token_hash)
);
INSERT INTO "members" VALUES(1,1,'coder-1','coder','05d9566a12637881493f376280a3d65dc6d6954d7acc4be54976e5c8c88f4f86',0,17,'2027-01-02 14:42:09.392876');
INSERT INTO "members" VALUES(2,1,'coder-2','coder','34131928e5d10cffac1c52ba8a750758ac88ef6b13dce38f72cd75437bc27bce',0,20,'2027-01-02 14:42:09.397460');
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
	created_at DATETIME NOT NULL, 
	CONSTRAINT uq_projects_id UNIQUE (id)
);
INSERT INTO "projects" VALUES(1,'kept',X'5374756479206B657074',X'','163c97ce056998302a5f4b34be580433dd9d334c9da1302342dcceaf5ecd19bb',1,13,24,3,3,'[]','["wave"]','[]','[]','[2]','2027-01-02 14:42:09.321464');
CREATE TABLE runs (
	pk INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_pk INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	model BLOB NOT NULL, 
	provider BLOB, 
	prompt BLOB, 
	parameters TEXT NOT NULL, 
	date DATE NOT NULL, 
	codeframe_version INTEGER NOT NULL, 
	submitter_pk INTEGER, 
	batch INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_runs_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_submitter_pk FOREIGN KEY(submitter_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_runs_project_pk_id UNIQUE (project_pk, id)
);
INSERT INTO "runs" VALUES(1,1,'run-1',X'6D6F64656C2D31',NULL,NULL,'{}','2027-01-02',1,NULL,1,'2027-01-02 14:42:09.344997');
INSERT INTO "runs" VALUES(2,1,'run-2',X'6D6F64656C2D31',NULL,NULL,'{}','2027-01-02',1,NULL,2,'2027-01-02 14:42:09.364886');
CREATE TABLE sample_items (
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	stratum INTEGER NOT NULL, 
	coders INTEGER NOT NULL, 
	CONSTRAINT pk_sample_items PRIMARY KEY (sample_pk, position), 
	CONSTRAINT fk_sample_items_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_sample_items_sample_pk_item UNIQUE (sample_pk, item)
);
INSERT INTO "sample_items" VALUES(1,0,17,1,1);
INSERT INTO "sample_items" VALUES(1,1,16,1,1);
INSERT INTO "sample_items" VALUES(1,2,4,0,2);
INSERT INTO "sample_items" VALUES(1,3,1,3,1);
INSERT INTO "sample_items" VALUES(1,4,13,1,2);
INSERT INTO "sample_items" VALUES(1,5,8,2,2);
INSERT INTO "sample_items" VALUES(1,6,22,2,1);
INSERT INTO "sample_items" VALUES(1,7,21,1,2);
INSERT INTO "sample_items" VALUES(1,8,3,0,2);
INSERT INTO "sample_items" VALUES(1,9,23,2,2);
INSERT INTO "sample_items" VALUES(2,0,17,1,1);
INSERT INTO "sample_items" VALUES(2,1,16,1,1);
INSERT INTO "sample_items" VALUES(2,2,4,0,2);
INSERT INTO "sample_items" VALUES(2,3,1,3,1);
INSERT INTO "sample_items" VALUES(2,4,13,1,2);
INSERT INTO "sample_items" VALUES(2,5,8,2,2);
INSERT INTO "sample_items" VALUES(2,6,22,2,1);
INSERT INTO "sample_items" VALUES(2,7,21,1,2);
INSERT INTO "sample_items" VALUES(2,8,3,0,2);
INSERT INTO "sample_items" VALUES(2,9,23,2,2);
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
	revision INTEGER NOT NULL, 
	closed_at DATETIME, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT fk_samples_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_samples_project_pk_id UNIQUE (project_pk, id)
);
INSERT INTO "samples" VALUES(1,1,'done','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"done","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,23,24,3,0,0,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','["With 6 double-coded, not every stratum can have two such items, so the 3 smallest share one draw of them."]',0,16,'2027-01-02 14:42:09.810765','2027-01-02 14:42:09.544309');
INSERT INTO "samples" VALUES(2,1,'s','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"s","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,23,24,3,0,10,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','["With 6 double-coded, not every stratum can have two such items, so the 3 smallest share one draw of them."]',0,12,NULL,'2027-01-02 14:42:09.693482');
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
INSERT INTO "servings" VALUES(1,'1d513251142fa9e6e92513a7',1,0,17,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'a92c3d4dd6eaca550bc73228',1,1,16,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'dc3598ab5fa01025ee33cc66',1,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'e133d64bc73388210da8d0aa',1,3,1,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'b4551fcd1b5c8ac0f2dd4614',1,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'afbdf760eedfc158b70f9dea',1,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'c5edecb83d14f60e1960449c',1,6,22,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'f859d982d3cc6a4970a1888b',1,7,21,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'062d1af4cb1cc67d84fc7af5',1,8,3,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'d77871baec4945efc9c6adcd',1,9,23,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'77fc1bd77a85dc12d57b46c5',1,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'a355508532286df783492088',1,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'e215e2eb658149ed952c6240',1,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'d800a69e6c01363eaa81bc38',1,7,21,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'818616ebf919a80597b8bc37',1,8,3,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'aafb55d8ed008b09d23dfb0b',1,9,23,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'00562e18810b6132c3b8398c',2,0,17,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'0610b3f073e7f4b0d2f0582d',2,1,16,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'dc61475dc9dba1d0aa7af6bf',2,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'ac12321cd9a63f0136475421',2,3,1,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'0a443b94b0e14504a4ceccc4',2,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(1,'afa6171e7be98784b77f4f3c',2,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'4b850e6ed7ccba00c846e90c',2,2,4,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'cf35b85b31fda43bd1c64d3f',2,4,13,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'8a667dee68f5e0ae5bd5286e',2,5,8,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'6a6ef81f065d6436f135efb9',2,6,22,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'a2416576eeec631df841449f',2,7,21,NULL,NULL,NULL);
INSERT INTO "servings" VALUES(2,'65d5d79e44e6ff77c8709b14',2,8,3,NULL,NULL,NULL);
CREATE TABLE strata (
	sample_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	codes TEXT NOT NULL, 
	population INTEGER NOT NULL, 
	pool INTEGER NOT NULL, 
	reserve BLOB NOT NULL, 
	CONSTRAINT pk_strata PRIMARY KEY (sample_pk, number), 
	CONSTRAINT fk_strata_sample_pk FOREIGN KEY(sample_pk) REFERENCES samples (pk) ON DELETE CASCADE
);
INSERT INTO "strata" VALUES(1,0,'price','["price"]',4,1,X'0E00000007000000');
INSERT INTO "strata" VALUES(1,1,'service','["service"]',11,0,X'120000000500000009000000000000000A0000000F00000013000000');
INSERT INTO "strata" VALUES(1,2,'other','["other"]',7,1,X'0C0000000B0000000600000014000000');
INSERT INTO "strata" VALUES(1,3,'(invalid)','[]',1,1,X'');
INSERT INTO "strata" VALUES(2,0,'price','["price"]',4,1,X'0E00000007000000');
INSERT INTO "strata" VALUES(2,1,'service','["service"]',11,0,X'120000000500000009000000000000000A0000000F00000013000000');
INSERT INTO "strata" VALUES(2,2,'other','["other"]',7,1,X'0C0000000B0000000600000014000000');
INSERT INTO "strata" VALUES(2,3,'(invalid)','[]',1,1,X'');
CREATE INDEX ix_audit_log_project_pk_pk ON audit_log (project_pk, pk);
CREATE INDEX ix_answers_coder_pk_pk ON answers (coder_pk, pk);
CREATE INDEX ix_answers_sample_pk_position_coder_pk_pk ON answers (sample_pk, position, coder_pk, pk);
CREATE INDEX ix_answers_coder_pk_skipped_sample_pk ON answers (coder_pk, skipped, sample_pk);
CREATE INDEX ix_assignments_coder_pk_state_sample_pk ON assignments (coder_pk, state, sample_pk);
CREATE INDEX ix_assignments_project_pk_state_turn ON assignments (project_pk, state, turn);
CREATE INDEX ix_servings_sample_pk_position ON servings (sample_pk, position);
CREATE TRIGGER audit_log_refuse_update BEFORE UPDATE ON audit_log FOR EACH ROW WHEN 1 = 1 BEGIN SELECT RAISE(ABORT, 'audit_log is append-only'); END;
CREATE TRIGGER audit_log_refuse_delete BEFORE DELETE ON audit_log FOR EACH ROW WHEN EXISTS (SELECT 1 FROM projects WHERE pk = OLD.project_pk) BEGIN SELECT RAISE(ABORT, 'audit_log is append-only'); END;
CREATE TRIGGER answers_refuse_update BEFORE UPDATE ON answers FOR EACH ROW WHEN 1 = 1 BEGIN SELECT RAISE(ABORT, 'answers is append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('projects',1);
INSERT INTO "sqlite_sequence" VALUES('runs',2);
INSERT INTO "sqlite_sequence" VALUES('members',2);
INSERT INTO "sqlite_sequence" VALUES('samples',2);
COMMIT;
