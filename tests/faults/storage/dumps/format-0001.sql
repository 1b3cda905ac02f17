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
INSERT INTO "adjudications" VALUES(1,4,'reason','"price"',NULL,'admin','2027-01-02 10:38:40.817917');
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
INSERT INTO "answers" VALUES(1,1,0,1,'613e1889648e1ae9a9687a22','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.012799');
INSERT INTO "answers" VALUES(2,1,1,1,'8a0492bc444b09fa9ff10c92','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.039436');
INSERT INTO "answers" VALUES(3,1,2,1,'0c91aeff4ae9ddeaf1c202af','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.059363');
INSERT INTO "answers" VALUES(4,1,3,1,'0446c687df994a51c0fb8898','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.078581');
INSERT INTO "answers" VALUES(5,1,4,1,'ed41db7c03c89f3dd4b8b2c0','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.103505');
INSERT INTO "answers" VALUES(6,1,5,1,'decaf9391ea75d762c023dc9','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.137053');
INSERT INTO "answers" VALUES(7,1,6,1,'f7c6e469c0e422f61d2af5a2','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.166690');
INSERT INTO "answers" VALUES(8,1,7,1,'bd8d19d5466a5f1db01a7bfc','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.187217');
INSERT INTO "answers" VALUES(9,1,8,1,'3699deaa4837b128b764889f','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.206915');
INSERT INTO "answers" VALUES(10,1,9,1,'b78a214e6e6c21db2db60b4e','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.222888');
INSERT INTO "answers" VALUES(11,1,2,2,'e9d0b2df5276b82bfd7560a7','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.254967');
INSERT INTO "answers" VALUES(12,1,4,2,'82d36a98c0dad7ac02786ca2','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.274924');
INSERT INTO "answers" VALUES(13,1,5,2,'59a32b10358efc27635340b4','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.297640');
INSERT INTO "answers" VALUES(14,1,7,2,'0a74b9528040b36311ab4e31','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.322474');
INSERT INTO "answers" VALUES(15,1,8,2,'ecd756594d3e31d2702a3ee0','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.347880');
INSERT INTO "answers" VALUES(16,1,9,2,'101e76552e05b88df3107186','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.378746');
INSERT INTO "answers" VALUES(17,2,0,1,'6453c498cc1aee1aabe56e6d','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.551162');
INSERT INTO "answers" VALUES(18,2,1,1,'3785eb7bc3ebcd0a67853999','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.566879');
INSERT INTO "answers" VALUES(19,2,2,1,'b74c8076982dd62ec94ddf26','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.579981');
INSERT INTO "answers" VALUES(20,2,3,1,'79db76a74faafc71d4fe3a4d','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.595607');
INSERT INTO "answers" VALUES(21,2,4,1,'cc2f2d9ae0b56279c305e9f3','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.614931');
INSERT INTO "answers" VALUES(22,2,5,1,'a32b9ae843fab4169613c540','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.633915');
INSERT INTO "answers" VALUES(23,2,2,2,'80a04dbcdbeb48af389cf943','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.649668');
INSERT INTO "answers" VALUES(24,2,4,2,'1a45de89c28b4e24b717acf1','{"reason":"price","tone":"low","topics":["fees","staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.662934');
INSERT INTO "answers" VALUES(25,2,5,2,'d3241212cf4329dd6cd943b2','{"reason":"other","tone":"high","topics":["app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.681286');
INSERT INTO "answers" VALUES(26,2,6,2,'d92fd373b66a8ea5ae4f59d8','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.701810');
INSERT INTO "answers" VALUES(27,2,7,2,'e1092249b921e55f315aca3c','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.715804');
INSERT INTO "answers" VALUES(28,2,8,2,'cea80a97075ad56c46b6ccea','{"reason":"service","tone":"mid","topics":["staff","app"]}',0,NULL,0,NULL,'2027-01-02 10:38:40.729111');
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
INSERT INTO "assignments" VALUES(1,'613e1889648e1ae9a9687a22',1,1,0,17,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(2,'8a0492bc444b09fa9ff10c92',1,1,1,16,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(3,'0c91aeff4ae9ddeaf1c202af',1,1,2,4,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(4,'e9d0b2df5276b82bfd7560a7',1,1,2,4,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(5,'0446c687df994a51c0fb8898',1,1,3,1,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(6,'ed41db7c03c89f3dd4b8b2c0',1,1,4,13,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(7,'82d36a98c0dad7ac02786ca2',1,1,4,13,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(8,'decaf9391ea75d762c023dc9',1,1,5,8,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(9,'59a32b10358efc27635340b4',1,1,5,8,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(10,'f7c6e469c0e422f61d2af5a2',1,1,6,22,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(11,'bd8d19d5466a5f1db01a7bfc',1,1,7,21,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(12,'0a74b9528040b36311ab4e31',1,1,7,21,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(13,'3699deaa4837b128b764889f',1,1,8,3,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(14,'ecd756594d3e31d2702a3ee0',1,1,8,3,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(15,'b78a214e6e6c21db2db60b4e',1,1,9,23,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(16,'101e76552e05b88df3107186',1,1,9,23,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(17,'6453c498cc1aee1aabe56e6d',1,2,0,17,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(18,'3785eb7bc3ebcd0a67853999',1,2,1,16,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(19,'b74c8076982dd62ec94ddf26',1,2,2,4,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(20,'80a04dbcdbeb48af389cf943',1,2,2,4,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(21,'79db76a74faafc71d4fe3a4d',1,2,3,1,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(22,'cc2f2d9ae0b56279c305e9f3',1,2,4,13,'answered',1,NULL,1);
INSERT INTO "assignments" VALUES(23,'1a45de89c28b4e24b717acf1',1,2,4,13,'answered',2,NULL,1);
INSERT INTO "assignments" VALUES(24,'a32b9ae843fab4169613c540',1,2,5,8,'answered',1,NULL,0);
INSERT INTO "assignments" VALUES(25,'d3241212cf4329dd6cd943b2',1,2,5,8,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(26,'d92fd373b66a8ea5ae4f59d8',1,2,6,22,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(27,'e1092249b921e55f315aca3c',1,2,7,21,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(28,'32453a51720a6fa055c555d5',1,2,7,21,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(29,'cea80a97075ad56c46b6ccea',1,2,8,3,'answered',2,NULL,0);
INSERT INTO "assignments" VALUES(30,'b0f12c656fe3dd264e0d2af1',1,2,8,3,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(31,'f1f160a0d11f94f5dd1010fb',1,2,9,23,'free',NULL,NULL,0);
INSERT INTO "assignments" VALUES(32,'271ca235606fb0ac742bcbb7',1,2,9,23,'free',NULL,NULL,0);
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
INSERT INTO "audit_log" VALUES(1,1,'admin','token_issued','{"member":"coder-1","role":"coder","is_lead":false}','2027-01-02 10:38:39.390802');
INSERT INTO "audit_log" VALUES(2,1,'admin','token_issued','{"member":"coder-2","role":"coder","is_lead":false}','2027-01-02 10:38:39.409902');
INSERT INTO "audit_log" VALUES(3,1,'admin','drawn','{"sample":"done","run":"run-1","size":10,"seed":1}','2027-01-02 10:38:39.948958');
INSERT INTO "audit_log" VALUES(4,1,'admin','drawn','{"sample":"s","run":"run-1","size":10,"seed":1}','2027-01-02 10:38:40.525495');
INSERT INTO "audit_log" VALUES(5,1,'admin','opened_for_review','{"sample":"done","items":1}','2027-01-02 10:38:40.797700');
INSERT INTO "audit_log" VALUES(6,1,'admin','adjudicated','{"sample":"done","item":"i13","question":"reason"}','2027-01-02 10:38:40.818650');
INSERT INTO "audit_log" VALUES(7,1,'admin','closed','{"sample":"done","unanswered":0}','2027-01-02 10:38:40.845590');
CREATE TABLE codeframes (
	project_pk INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	questions TEXT NOT NULL, 
	mapping TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_codeframes PRIMARY KEY (project_pk, version), 
	CONSTRAINT fk_codeframes_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE
);
INSERT INTO "codeframes" VALUES(1,1,'[{"id":"reason","prompt":"Which reason?","kind":"single","codes":[{"id":"price","label":"price","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"service","label":"service","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"other","label":"other","definition":null,"examples":[],"parent":null,"exclusive":false}]},{"id":"tone","prompt":"Which tone?","kind":"ordinal","codes":[{"id":"low","label":"low","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"mid","label":"mid","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"high","label":"high","definition":null,"examples":[],"parent":null,"exclusive":false}]},{"id":"topics","prompt":"Which topics?","kind":"multiple","codes":[{"id":"fees","label":"fees","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"staff","label":"staff","definition":null,"examples":[],"parent":null,"exclusive":false},{"id":"app","label":"app","definition":null,"examples":[],"parent":null,"exclusive":false}]}]','{}','2027-01-02 10:38:39.155392');
CREATE TABLE items (
	project_pk INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	text BLOB NOT NULL, 
	context TEXT NOT NULL, 
	meta TEXT NOT NULL, 
	CONSTRAINT pk_items PRIMARY KEY (project_pk, number), 
	CONSTRAINT fk_items_project_pk FOREIGN KEY(project_pk) REFERENCES projects (pk) ON DELETE CASCADE, 
	CONSTRAINT uq_items_project_pk_id UNIQUE (project_pk, id)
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
INSERT INTO "looks" VALUES(1,'reason','threshold',10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":0.7,"value":0.598024316109,"low":0.002675325603,"high":0.947931249871,"confidence":0.96,"low_at_worst":null,"items":10,"n":10,"reason":"At 10 items, Cohen''s kappa is 0.598 (96.0% interval 0.003 to 0.948), which could be on either side of the threshold of 0.7."}','2027-01-02 10:38:40.501781');
INSERT INTO "looks" VALUES(1,'reason','human_level',10,'{"outcome":"inconclusive","coefficient":"cohen_kappa","bar":-0.1,"value":0.304940304498,"low":-0.236483947782,"high":0.716354300646,"confidence":0.96,"low_at_worst":null,"items":10,"n":6,"reason":"At 10 items, the gap in Cohen''s kappa to the human benchmark is 0.305 (96.0% interval -0.236 to 0.716), which could be on either side of the allowed -0.1."}','2027-01-02 10:38:40.502446');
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
INSERT INTO "members" VALUES(1,1,'coder-1','coder','f76018e1410cfa32c6e341fdcc8d6223890eb0596b3828f344bc9e96e499008e',0,24,'2027-01-02 10:38:39.396818');
INSERT INTO "members" VALUES(2,1,'coder-2','coder','0bf5f91c51f035868609cf6a4f215f62af52448ce1b657fc2fa9c1049d319993',0,29,'2027-01-02 10:38:39.410041');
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
INSERT INTO "projects" VALUES(1,'kept',X'5374756479206B657074',X'','163c97ce056998302a5f4b34be580433dd9d334c9da1302342dcceaf5ecd19bb',1,13,24,3,3,'[]','["wave"]','[]','[]','[2]','2027-01-02 10:38:39.153565');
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
INSERT INTO "runs" VALUES(1,1,'run-1',X'6D6F64656C2D31',NULL,NULL,'{}','2027-01-02',1,NULL,1,'2027-01-02 10:38:39.231926');
INSERT INTO "runs" VALUES(2,1,'run-2',X'6D6F64656C2D31',NULL,NULL,'{}','2027-01-02',1,NULL,2,'2027-01-02 10:38:39.303746');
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
INSERT INTO "samples" VALUES(1,1,'done','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"done","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,23,24,3,0,0,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','["With 6 double-coded, not every stratum can have two such items, so the 3 smallest share one draw of them."]',0,16,'2027-01-02 10:38:40.844499','2027-01-02 10:38:39.937540');
INSERT INTO "samples" VALUES(2,1,'s','{"run":"run-1","question":"reason","size":10,"double_coded":6,"id":"s","seed":1}','run-1','stratified','reason',1,1,0.7,0.1,2,10,6,16,23,24,3,0,10,'[{"items":10,"level":0.02,"can_pass":false,"last":true}]','[]','["With 6 double-coded, not every stratum can have two such items, so the 3 smallest share one draw of them."]',0,12,NULL,'2027-01-02 10:38:40.519566');
CREATE TABLE servings (
	coder_pk INTEGER NOT NULL, 
	assignment TEXT NOT NULL, 
	sample_pk INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	CONSTRAINT pk_servings PRIMARY KEY (coder_pk, assignment), 
	CONSTRAINT fk_servings_coder_pk FOREIGN KEY(coder_pk) REFERENCES members (pk) ON DELETE CASCADE, 
	CONSTRAINT fk_servings_sample_pk_position FOREIGN KEY(sample_pk, position) REFERENCES sample_items (sample_pk, position) ON DELETE CASCADE
);
INSERT INTO "servings" VALUES(1,'613e1889648e1ae9a9687a22',1,0,17);
INSERT INTO "servings" VALUES(1,'8a0492bc444b09fa9ff10c92',1,1,16);
INSERT INTO "servings" VALUES(1,'0c91aeff4ae9ddeaf1c202af',1,2,4);
INSERT INTO "servings" VALUES(1,'0446c687df994a51c0fb8898',1,3,1);
INSERT INTO "servings" VALUES(1,'ed41db7c03c89f3dd4b8b2c0',1,4,13);
INSERT INTO "servings" VALUES(1,'decaf9391ea75d762c023dc9',1,5,8);
INSERT INTO "servings" VALUES(1,'f7c6e469c0e422f61d2af5a2',1,6,22);
INSERT INTO "servings" VALUES(1,'bd8d19d5466a5f1db01a7bfc',1,7,21);
INSERT INTO "servings" VALUES(1,'3699deaa4837b128b764889f',1,8,3);
INSERT INTO "servings" VALUES(1,'b78a214e6e6c21db2db60b4e',1,9,23);
INSERT INTO "servings" VALUES(2,'e9d0b2df5276b82bfd7560a7',1,2,4);
INSERT INTO "servings" VALUES(2,'82d36a98c0dad7ac02786ca2',1,4,13);
INSERT INTO "servings" VALUES(2,'59a32b10358efc27635340b4',1,5,8);
INSERT INTO "servings" VALUES(2,'0a74b9528040b36311ab4e31',1,7,21);
INSERT INTO "servings" VALUES(2,'ecd756594d3e31d2702a3ee0',1,8,3);
INSERT INTO "servings" VALUES(2,'101e76552e05b88df3107186',1,9,23);
INSERT INTO "servings" VALUES(1,'6453c498cc1aee1aabe56e6d',2,0,17);
INSERT INTO "servings" VALUES(1,'3785eb7bc3ebcd0a67853999',2,1,16);
INSERT INTO "servings" VALUES(1,'b74c8076982dd62ec94ddf26',2,2,4);
INSERT INTO "servings" VALUES(1,'79db76a74faafc71d4fe3a4d',2,3,1);
INSERT INTO "servings" VALUES(1,'cc2f2d9ae0b56279c305e9f3',2,4,13);
INSERT INTO "servings" VALUES(1,'a32b9ae843fab4169613c540',2,5,8);
INSERT INTO "servings" VALUES(2,'80a04dbcdbeb48af389cf943',2,2,4);
INSERT INTO "servings" VALUES(2,'1a45de89c28b4e24b717acf1',2,4,13);
INSERT INTO "servings" VALUES(2,'d3241212cf4329dd6cd943b2',2,5,8);
INSERT INTO "servings" VALUES(2,'d92fd373b66a8ea5ae4f59d8',2,6,22);
INSERT INTO "servings" VALUES(2,'e1092249b921e55f315aca3c',2,7,21);
INSERT INTO "servings" VALUES(2,'cea80a97075ad56c46b6ccea',2,8,3);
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
CREATE INDEX ix_answers_skips ON answers (coder_pk) WHERE skipped = 1;
CREATE INDEX ix_assignments_coder_pk_state_sample_pk ON assignments (coder_pk, state, sample_pk);
CREATE INDEX ix_assignments_project_pk_state_pk ON assignments (project_pk, state, pk);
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
